//! Makes the base of a search: what all executions share.
//!
//! Up to its first choice a program is deterministic. That *prefix* runs once, at full speed and
//! with a garbage collector. Then the JDK classes that the search would otherwise initialise again
//! and again are initialised, and the heap is frozen.

use std::sync::Arc;

use state::Store;
use vm::{ClassRef, Failure, Lapse, Phase, Shared, Stop, Suspension, Vm};

use super::Execution;
use super::moves::{Looping, look_for_loop};
use crate::perturbation::Round;
use crate::rules::Perturbing;
use crate::suite::TestNote;
use crate::transition::MAX_TRANSITION_TICKS;

/// The ticks after which a prefix is first suspected of looping for ever.
const FIRST_PROBE: u64 = 1 << 20;

/// A prefix that sleeps this often may do so for ever, which only the search can tell.
const MAX_PREFIX_WAITS: u32 = 1000;

/// A library class's initialiser that takes more ticks than this stays in the search.
const MAX_PRELOAD_TICKS: u64 = 1 << 24;

const MAIN: usize = 0;
/// How many ticks a thread runs at a time where there is no search. They count as a millisecond.
pub(crate) const TIME_SLICE: u64 = 1 << 16;
/// The collector leaves a heap of fewer words alone.
const SMALL_HEAP_WORDS: usize = 1 << 20;

impl Execution {
    /// Runs the main thread up to its first choice. `out_of_budget` is told the bytes needed.
    pub fn run_prefix(
        &mut self,
        out_of_budget: &dyn Fn(usize) -> Option<String>,
    ) -> Result<(), Failure> {
        while self.run_to_next_child(out_of_budget)? {}
        Ok(())
    }

    /// Runs the prefix until a suite's driver asks which child of a container runs next. Says
    /// whether it has. If not, the prefix has ended.
    pub fn run_to_next_child(
        &mut self,
        out_of_budget: &dyn Fn(usize) -> Option<String>,
    ) -> Result<bool, Failure> {
        // The budget takes note of what the boot has cost, before the program adds to it.
        if let Some(reason) = out_of_budget(self.vm.state.heap.memory()) {
            return Err(Failure::Incomplete(reason));
        }
        let was_enforced = std::mem::replace(&mut self.rules.budget.is_enforced, true);
        self.rules.is_in_prefix = true;
        if self.rules.is_in_fixed_set_up(&self.vm) {
            self.run_fixed_set_up(out_of_budget)?;
        }
        if !self.rules.is_driver_waiting() && !self.rules.set_up.has_left_threads {
            self.run_main_thread(out_of_budget)?;
            self.vm.state.threads[MAIN].status.shown = 0;
        }
        (self.rules.budget.is_enforced, self.rules.is_in_prefix) = (was_enforced, false);
        self.rules.budget.settle();
        self.vm.state.base.phase = Phase::Branched;
        Ok(self.rules.grant_child())
    }

    fn run_main_thread(
        &mut self,
        out_of_budget: &dyn Fn(usize) -> Option<String>,
    ) -> Result<(), Failure> {
        let mut collector = Collector::default();
        let (start, mut next_probe, mut waits) = (self.vm.running.ticks, FIRST_PROBE, 0);
        loop {
            self.begin_transition_on_time(MAIN);
            match self.resume(MAIN, TIME_SLICE) {
                Suspension::Tick => {}
                Suspension::Stopped(_) if self.rules.perturbing.is_at_origin => self.keep_origin(),
                Suspension::Stopped(stop) if matches!(*stop, Stop::EndOfPrefix) => break,
                Suspension::Stopped(stop) => return Err(stop.into_failure()),
                _ => match self.vm.next_deadline() {
                    Some(nanos) if waits < MAX_PREFIX_WAITS => {
                        waits += 1;
                        self.checking().advance_clock(nanos, Lapse::Plain);
                    }
                    _ => break,
                },
            }
            collector.keep_up(self)?;
            self.rules.budget.settle();
            let ticks = self.vm.running.ticks - start;
            // It counts as the transitions that it would fill.
            let is_too_long =
                || self.rules.budget.limits().check_path(ticks / MAX_TRANSITION_TICKS);
            if let Some(reason) = out_of_budget(self.memory_with_pass()).or_else(is_too_long) {
                return Err(Failure::Incomplete(reason));
            }
            if ticks >= next_probe {
                if self.repeats_a_state(next_probe / 64) {
                    break;
                }
                next_probe *= 4;
            }
        }
        Ok(())
    }

    /// The end of the prefix in another round, for an execution that is at the end of its own. The
    /// prefix runs again from its first occasion if the round could change it.
    pub fn prefix_in(
        &self,
        mut round: Round,
        out_of_budget: &dyn Fn(usize) -> Option<String>,
    ) -> Result<Self, Failure> {
        let perturbing = &self.rules.perturbing;
        let Some(origin) = perturbing.origin.as_ref().filter(|_| self.is_prefix_changed_by(round))
        else {
            let mut copy = self.clone();
            round.ends_prefix = perturbing.round.ends_prefix;
            copy.rules.perturbing.round = round;
            copy.checking().put_settings_in_force();
            return Ok(copy);
        };
        let mut copy = origin.lock().clone();
        copy.vm.state.heap.adopt_constants();
        copy.vm.running.instructions = self.vm.running.instructions;
        // The origin may be that of another test of the class.
        let (theirs, ours) = (&mut copy.rules, self.rules.clone());
        (theirs.test, theirs.budget, theirs.notes) = (ours.test, ours.budget, ours.notes);
        (theirs.histories, theirs.charts) = (ours.histories, ours.charts);
        theirs.strengthened = ours.strengthened;
        (theirs.perturbing.round, theirs.perturbing.origin) = (round, Some(Arc::clone(origin)));
        copy.run_prefix(out_of_budget)?;
        copy.checking().put_settings_in_force();
        Ok(copy)
    }

    /// For an execution that is at the end of its prefix.
    pub fn is_prefix_changed_by(&self, round: Round) -> bool {
        let Perturbing { round: ours, in_prefix, .. } = &self.rules.perturbing;
        !((round.ends_prefix | round.other_settings_than(*ours)) & *in_prefix).is_empty()
    }

    /// Runs the prefix of an execution that has made no move yet, as a trace's round has it.
    pub fn run_prefix_in(&mut self, round: Round) -> Result<(), Failure> {
        self.rules.perturbing.round = round;
        self.run_prefix(&|_| None)?;
        self.checking().put_settings_in_force();
        Ok(())
    }

    fn keep_origin(&mut self) {
        self.rules.perturbing.is_at_origin = false;
        self.rules.perturbing.origin = Some(Arc::new(Shared::new(self.clone())));
    }

    /// Runs a suite's driver until it waits for a request.
    pub fn run_driver(&mut self) -> Result<(), Failure> {
        self.run_prefix(&|_| None)?;
        // The framework's warming up is no part of any test.
        (self.rules.perturbing, self.rules.notes.occasions) = Default::default();
        self.context().collect_garbage();
        let framework = self.rules.facts().test_framework;
        match self.rules.take_test_notes().pop() {
            Some(TestNote::Ready) => Ok(()),
            Some(TestNote::Problem(problem)) => {
                Err(Failure::BadInput(format!("cannot start {framework}: {problem}")))
            }
            _ => Err(Failure::Unsupported(format!(
                "Heddle does not model a {framework} that starts a thread of its own"
            ))),
        }
    }

    /// Initialises a class of the JDK, or a self-contained one of a library, on the main thread,
    /// beside its frames. Says whether that is as good as doing it later: it ends normally, starts
    /// no thread and, if it is the JDK's, runs only the JDK's code. If not, the execution is of no
    /// further use.
    pub fn preload(&mut self, class: ClassRef) -> bool {
        let vm = &mut self.vm;
        let (clock, status, start) =
            (vm.state.clock, vm.state.threads[MAIN].status, vm.running.ticks);
        let mirror = vm.mirror(class);
        (vm.running.thread, vm.running.stack) = (MAIN, vm.upcall_stack("preload", &[mirror]));
        loop {
            match self.context().interpret(1) {
                Suspension::Tick
                    if (self.vm.top().body.method.class.is_system || !class.is_system)
                        && self.vm.running.ticks - start < MAX_PRELOAD_TICKS => {}
                Suspension::Returned => break,
                _ => return false,
            }
        }
        // A read of the clock would make it part of every state.
        self.vm.state.clock = clock;
        self.vm.state.threads[MAIN].status == status
    }

    /// A copy with these classes initialised. Those that do not allow it are taken out of the list.
    pub fn preloaded_with(
        &self,
        classes: &mut Vec<ClassRef>,
        mut refused: impl FnMut(ClassRef),
    ) -> Self {
        loop {
            let mut copy = self.clone();
            match classes.iter().position(|class| !copy.preload(class)) {
                Some(failed) => refused(classes.remove(failed)),
                None => return copy,
            }
        }
    }

    /// Makes the heap as it is now the base, and returns an empty store for the states after it.
    pub fn freeze(&mut self) -> Store {
        self.vm.state.base.phase = Phase::Branched;
        self.context().collect_garbage();
        self.vm.freeze_heap();
        Store::new(&mut self.vm, self.rules.keeps_output())
    }

    /// What this prefix will take once it has been copied for a pass.
    pub(super) fn memory_with_pass(&self) -> usize {
        let heap = &self.vm.state.heap;
        2 * heap.memory() + heap.address_limit() * Store::BYTES_PER_ADDRESS
    }

    /// Whether a copy soon comes back to a state that it has been in.
    fn repeats_a_state(&self, work: u64) -> bool {
        let mut copy = self.clone();
        let mut store = copy.freeze();
        (copy.rules.assumptions.is_reducing, copy.rules.assumptions.uses_models) = (true, true);
        copy.begin_transition(MAIN, None);
        (copy.rules.transition.is_polling, copy.rules.perturbing.round) = (true, Round::default());
        matches!(look_for_loop(&mut copy, &mut store, MAIN, work), Looping::Yes)
    }
}

/// Collects whenever the heap has doubled.
#[derive(Default)]
pub(crate) struct Collector {
    live_words: usize,
}

impl Collector {
    pub fn keep_up(&mut self, execution: &mut Execution) -> Result<(), Failure> {
        if execution.vm.state.heap.used_words() > SMALL_HEAP_WORDS.max(2 * self.live_words) {
            execution.context().collect_garbage();
            self.live_words = execution.vm.state.heap.used_words();
            if self.live_words * 4 > Vm::MAX_HEAP_BYTES {
                return Err(Failure::Incomplete(Vm::heap_limit_reason()));
            }
        }
        Ok(())
    }
}
