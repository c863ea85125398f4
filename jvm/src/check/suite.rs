//! A suite of tests: one VM in which JUnit is ready, and a copy of it for each errand.
//!
//! A test differs from a program in how it ends. Once it has returned, threads that wait for good
//! are no deadlock. Until then, a state from which it can never return is a livelock.

use mc_core::{Edge, Expansion, Halt, StateId, Trapped};
use rustc_hash::FxHashMap;

use super::Checker;
use super::bulletin::Claim;
use super::checker::Pass;
use super::expansion::Fault;
use super::side_search::SideSearch;
use crate::program::AddressMark;
use crate::report::{RunEnd, Violation};
use crate::run::take_turns;
use crate::vm::Purpose;
use crate::{CheckOptions, Failure, FoundTest, Launch, Library, Semantics, TestNote, TestRun, Vm};

/// How many states the search for a test that cannot end may walk at a time.
const WALK_LIMIT: usize = 1_000_000;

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

impl Pass {
    /// Adds a fault if the test can never end from a state that has just been expanded.
    pub fn check_test_can_end(
        &mut self,
        state: StateId,
        out: &mut Expansion<Fault>,
        is_pruned: bool,
    ) -> Result<(), Halt> {
        // Every cycle has an edge to an id that is not higher, and most new edges lead higher.
        // Pruning may drop that edge, but the state with the highest id has no other.
        let mut go_back = out.successors.iter().map(|successor| successor.state <= state);
        let may_close_cycle = match is_pruned {
            true => (!out.enabled.is_empty() || go_back.len() > 0) && go_back.all(|it| it),
            false => go_back.any(|it| it),
        };
        if self.vm.test.is_none() || !may_close_cycle || self.findings.has_endless_test {
            return Ok(());
        }
        let mut traps = std::mem::take(&mut self.time.endless);
        let mut known = FxHashMap::<StateId, Vec<Edge>>::default();
        let (limit, mut walk) = (self.vm.states_of_a_walk(WALK_LIMIT), SideSearch::default());
        let trapped = traps.component(state, limit, &mut |from, position| {
            walk.heed_budget(self, known.len())?;
            Ok::<_, Halt>(
                known
                    .entry(from)
                    .or_insert_with(|| self.edges_of_test(from))
                    .get(position)
                    .copied(),
            )
        });
        self.time.endless = traps;
        self.vm.allowance.settle();
        match trapped? {
            Trapped::No => {}
            Trapped::Undecided => {
                let reason = self.vm.budget().check_states(limit as u64 + 1);
                let doubt = || "could not decide whether the test can end".to_owned();
                return Err(Halt::Incomplete(reason.unwrap_or_else(doubt)));
            }
            // A write that the search has not yet learnt of may be what ends the cycle.
            Trapped::Yes { .. } if !self.vm.knowledge.lessons.is_empty() => {
                return Err(Halt::Restart);
            }
            // So may a deadline that was not let pass.
            Trapped::Yes { .. } if self.time.doubt().is_some() => {}
            Trapped::Yes { .. } => {
                self.findings.has_endless_test = true;
                out.faults
                    .extend(self.findings.claim(Claim::EndlessTest).then_some(Fault::EndlessTest));
            }
        }
        Ok(())
    }

    /// Extends a path that ends in a trap until it goes round, giving each thread its turn.
    pub fn explain_endless_test(&mut self, path: &[StateId]) -> Violation {
        let (mut states, mut hops) = (path.to_vec(), Vec::new());
        let (mut seen, mut last_actor) = (FxHashMap::default(), None);
        loop {
            let state = states[states.len() - 1];
            if let Some(entry) = seen.insert((state, last_actor), hops.len()) {
                return self.explain_cycle(&states[..path.len() + entry], &hops[entry..]);
            }
            let successors = self.successors(state);
            let next = successors.iter().position(|it| Some(it.actor) > last_actor).unwrap_or(0);
            last_actor = Some(successors[next].actor);
            states.push(successors[next].state);
            hops.push(next);
        }
    }

    fn edges_of_test(&mut self, from: StateId) -> Vec<Edge> {
        self.store.restore(&mut self.vm, from);
        if self.vm.has_test_ended() || self.vm.is_other_test_running() {
            return vec![Edge::Exit];
        }
        let Expansion { successors, transitions, .. } = self.expand_again(from);
        if transitions as usize > successors.len() {
            return vec![Edge::Exit];
        }
        successors.iter().map(|it| Edge::To { state: it.state, marked: false }).collect()
    }
}
