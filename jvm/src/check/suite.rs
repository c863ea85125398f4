//! A suite of tests: one VM in which JUnit is ready, and a copy of it for each errand.

use super::Checker;
use crate::program::AddressMark;
use crate::report::RunEnd;
use crate::run::take_turns;
use crate::vm::Purpose;
use crate::{CheckOptions, Failure, FoundTest, Launch, Library, Semantics, TestNote, TestRun, Vm};

/// Discovery that spends more ticks than this on one class is taken to hang.
const LISTING_TICKS: u64 = 1 << 28;

/// A VM that has run none of the user's code, and whose main thread waits for an errand.
pub struct Suite {
    vm: Vm,
    /// The addresses beyond this are those of the latest copy.
    addresses: AddressMark,
}

impl Suite {
    pub fn boot(launch: Launch, library: Library) -> Result<Self, Failure> {
        let purpose = Purpose::Check { keeps_output: false };
        let mut vm = Vm::boot(launch, library, Semantics::default(), purpose)?;
        vm.run_driver()?;
        let addresses = vm.program.addresses.lock().mark();
        Ok(Self { vm, addresses })
    }

    pub fn launch(&self) -> &'static Launch {
        self.vm.launch()
    }

    /// The tests of each class, or why they are not known.
    pub fn list(&mut self, classes: &[String]) -> Vec<Result<Vec<FoundTest>, Failure>> {
        let mut lists = Vec::new();
        while lists.len() < classes.len() {
            let interruption = self.run_listing(&classes[lists.len()..]);
            let mut list = Ok(Vec::new());
            for note in self.vm.take_test_notes() {
                match note {
                    TestNote::Found(test) => list.iter_mut().for_each(|it| it.push(test.clone())),
                    TestNote::Problem(problem) => list = Err(Failure::BadInput(problem)),
                    TestNote::Listed => lists.push(std::mem::replace(&mut list, Ok(Vec::new()))),
                    _ => {}
                }
            }
            if lists.len() < classes.len() {
                lists.push(Err(interruption));
            }
        }
        lists
    }

    /// Has `search` explore a test from fresh static state. Also gives what the driver has noted.
    pub fn check<T>(
        &mut self,
        test: TestRun,
        options: &CheckOptions,
        search: impl FnOnce(&mut Checker) -> T,
    ) -> (Result<T, Failure>, Vec<TestNote>) {
        let mut vm = self.copy(Purpose::Check { keeps_output: options.outcomes });
        (vm.test, vm.semantics) = (Some(test), options.semantics);
        let found = Checker::of(vm, options.clone()).map(|mut checker| search(&mut checker));
        (found, self.vm.take_test_notes())
    }

    /// Returns what is wrong with the class at which it has stopped, if it has not listed them all.
    fn run_listing(&mut self, classes: &[String]) -> Failure {
        let mut vm = self.copy(Purpose::Listing);
        vm.ask_for_listing(classes);
        let (mut notes, mut last_noted_at) = (0, vm.ticks);
        let end = take_turns(&mut vm, &mut |vm| {
            let now = vm.program.test_notes.lock().len();
            if std::mem::replace(&mut notes, now) != now {
                last_noted_at = vm.ticks;
            }
            let is_stuck = vm.ticks - last_noted_at > LISTING_TICKS;
            if is_stuck { Err(Failure::Incomplete("it takes too long".to_owned())) } else { Ok(()) }
        });
        match end {
            Ok(RunEnd::Exited(_)) => Failure::BadInput("the class ends the program".to_owned()),
            Ok(RunEnd::Violated(violation)) => Failure::BadInput(violation.message),
            Err(failure) => failure,
        }
    }

    /// The previous copy must be gone.
    fn copy(&mut self, purpose: Purpose) -> Vm {
        self.vm.sole_copy(self.addresses, purpose)
    }
}

impl Vm {
    /// Runs a suite's driver until it waits for its errand.
    pub(super) fn run_driver(&mut self) -> Result<(), Failure> {
        self.run_prefix(&|_| None)?;
        self.collect_garbage();
        match self.take_test_notes().pop() {
            Some(TestNote::Ready) => Ok(()),
            Some(TestNote::Problem(problem)) => {
                Err(Failure::BadInput(format!("cannot start JUnit: {problem}")))
            }
            _ => Err(Failure::Unsupported(
                "Heddle does not model a JUnit that starts a thread of its own".to_owned(),
            )),
        }
    }

    fn take_test_notes(&self) -> Vec<TestNote> {
        std::mem::take(&mut self.program.test_notes.lock())
    }
}
