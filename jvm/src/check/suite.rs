//! A suite of tests: one VM that has discovered them, and a copy of it for each.
//!
//! A test differs from a program in how it ends. Once it has returned, threads that wait for good
//! are no deadlock. Until then, a state from which it can never return is a livelock.

use mc_core::{Edge, Expansion, Halt, StateId, Trapped};
use rustc_hash::FxHashMap;

use super::Checker;
use super::bulletin::Claim;
use super::checker::Pass;
use super::expansion::Fault;
use crate::report::Violation;
use crate::vm::Purpose;
use crate::{CheckOptions, Failure, Launch, Library, Outcome, Ref, Semantics, Vm};

/// The key under which the state says that the test has returned.
const ENDED: &str = "test ended";

/// How many states the search for a test that cannot end may walk at a time.
const WALK_LIMIT: usize = 1_000_000;

/// A VM whose main thread waits to be told which test to run.
pub struct Suite {
    vm: Vm,
}

/// What the driver of a suite says, in any execution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestNote {
    Found {
        id: String,
        name: String,
        is_repeated: bool,
    },
    /// Discovery has failed.
    Problem(String),
    /// Discovery is over.
    Ready,
    /// The chosen id exists.
    Reached,
    /// The chosen id exists, and holds other tests.
    IsContainer,
    /// The test or a container of it is disabled, or an assumption has failed.
    Skipped,
    Passed,
}

impl Suite {
    /// Runs the driver until it asks for a test.
    pub fn discover(launch: Launch, library: Library) -> Result<Self, Failure> {
        let purpose = Purpose::Check { keeps_output: false };
        let mut vm = Vm::boot(launch, library, Semantics::default(), purpose)?;
        vm.run_prefix(&|_| None)?;
        Ok(Self { vm })
    }

    /// The test with this unique id, from fresh static state.
    pub fn checker(&self, id: &str, options: &CheckOptions) -> Result<Checker, Failure> {
        let mut vm = self.vm.clone();
        vm.test = Some(id.to_owned());
        vm.semantics = options.semantics;
        vm.purpose = Purpose::Check { keeps_output: options.outcomes };
        Checker::of(vm, options.clone())
    }

    /// The notes since the last call.
    pub fn take_notes(&self) -> Vec<TestNote> {
        std::mem::take(&mut self.vm.program.test_notes.lock())
    }
}

impl Vm {
    pub fn note_test(&self, note: TestNote) {
        let mut notes = self.program.test_notes.lock();
        if matches!(note, TestNote::Found { .. }) || !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// The id of the test to run. The suite's own VM gets no further than this.
    pub fn await_test(&mut self) -> Outcome<Ref> {
        if self.test.is_none() {
            self.note_test(TestNote::Ready);
            self.end_prefix()?;
        }
        Ok(self.new_string(&self.test.clone().unwrap_or_default()))
    }

    pub fn end_test(&mut self) -> Outcome<()> {
        self.table_put(ENDED, self.table);
        Ok(())
    }

    pub fn has_test_ended(&self) -> bool {
        self.test.is_some() && !self.table_get(ENDED).is_null()
    }
}

impl Pass {
    /// Adds a fault if the test can never end from a state that has just been expanded.
    pub fn check_test_can_end(
        &mut self,
        state: StateId,
        out: &mut Expansion<Fault>,
    ) -> Result<(), Halt> {
        // Every cycle has an edge to an id that is not higher, and most new edges lead higher.
        let may_close_cycle = out.successors.iter().any(|successor| successor.state <= state);
        if self.vm.test.is_none() || !may_close_cycle || self.findings.has_endless_test {
            return Ok(());
        }
        let mut traps = std::mem::take(&mut self.time.endless);
        let mut known = FxHashMap::<StateId, Vec<Edge>>::default();
        let trapped = traps.component(state, WALK_LIMIT, &mut |from, position| {
            Ok::<_, Halt>(
                known
                    .entry(from)
                    .or_insert_with(|| self.edges_of_test(from))
                    .get(position)
                    .copied(),
            )
        });
        self.time.endless = traps;
        match trapped? {
            Trapped::No => {}
            Trapped::Undecided => {
                return Err(Halt::Incomplete("could not decide whether the test can end".into()));
            }
            // A write that the search has not yet learnt of may be what ends the cycle.
            Trapped::Yes { .. } if !self.vm.knowledge.lessons.is_empty() => {
                return Err(Halt::Restart);
            }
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
        if self.vm.has_test_ended() {
            return vec![Edge::Exit];
        }
        let Expansion { successors, transitions, .. } = self.expand_again(from);
        if transitions as usize > successors.len() {
            return vec![Edge::Exit];
        }
        successors.iter().map(|it| Edge::To { state: it.state, marked: false }).collect()
    }
}
