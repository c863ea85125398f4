//! One execution, and the ways to drive it while no thread runs.

mod moves;
mod predicates;
mod prefix;
mod set_up;
mod solo;

pub use predicates::Valuation;
pub(crate) use prefix::{Collector, TIME_SLICE};
use vm::{AddressMark, ClassRef, Context, Event, Failure, Launch, Vm};

use crate::library::Library;
use crate::rules::{Checking, Rules};
use crate::semantics::{Purpose, Semantics};

/// A VM and its rules. A clone goes its own way, without the attached observers.
#[derive(Clone)]
pub struct Execution {
    pub vm: Vm,
    pub rules: Rules,
}

impl Execution {
    /// Its JDK has started, and its main thread is about to run the program.
    pub fn boot(
        launch: Launch,
        library: &'static Library,
        semantics: Semantics,
        purpose: Purpose,
    ) -> Result<Self, Failure> {
        let mut rules = Rules::new(library, semantics, purpose);
        Ok(Self { vm: Vm::boot(launch, &library.vm, &mut rules)?, rules })
    }

    /// A copy for a check of its own, which takes over the addresses beyond `mark`. The previous
    /// such copy must be gone.
    pub fn sole_copy(&mut self, mark: AddressMark, purpose: Purpose) -> Self {
        self.vm.program.reclaim_addresses(mark);
        self.vm.state.heap.adopt_constants();
        let mut copy = self.clone();
        (copy.vm.running.instructions, copy.rules.purpose) = (0, purpose);
        copy.rules.skipped = Default::default();
        copy.rules.assumptions.unavoidable = Default::default();
        (copy.rules.histories, copy.rules.charts) =
            (Default::default(), self.rules.charts.detached());
        copy
    }

    #[inline]
    pub fn context(&mut self) -> Context<'_> {
        let library = &self.rules.library.vm;
        Context::new(&mut self.vm, &mut self.rules, library)
    }

    #[inline]
    pub fn checking(&mut self) -> Checking<'_> {
        Checking { vm: &mut self.vm, rules: &mut self.rules }
    }

    pub fn emit(&mut self, event: Event<'_>) {
        self.context().emit(event);
    }

    /// Whether it is a test's, and that has returned.
    pub fn has_test_ended(&self) -> bool {
        self.rules.has_test_ended(&self.vm)
    }

    /// See [`crate::Assumptions::has_interned_a_literal`].
    #[inline]
    pub fn has_interned_a_literal(&mut self) -> bool {
        self.rules.assumptions.has_interned_a_literal(self.vm.program)
    }

    /// The numbers of the threads that are alive.
    pub fn living_threads(&self) -> impl Iterator<Item = usize> {
        (0..self.vm.state.threads.len()).filter(|&thread| self.vm.has_thread(thread))
    }

    /// Puts the pending refinements in force, and returns the classes to initialise early.
    pub fn apply_refinements(&mut self) -> Vec<ClassRef> {
        self.rules.apply_refinements(&mut self.vm)
    }

    /// Has every read of a shared object announced, or only those that the assumptions need. Returns
    /// which it was before.
    pub fn watch_all_reads(&mut self, all: bool) -> bool {
        let watched = &mut self.vm.running.watched_reads;
        watched.all = all;
        std::mem::replace(&mut watched.is_all_lasting, all)
    }
}
