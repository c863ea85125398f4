//! Finds the data races among the transitions out of a state, and so checks the reduction.

use execution::{Course, Execution, Move, Races, SharedAccess, Start, is_reported};
use explain::{Race, RacingAccess};
use mc_core::{Expansion, StateId};
use vm::LocationId;

use super::Pass;
use super::expansion::Fault;

impl Pass {
    /// Compares the accesses of the transitions that have just been run out of a state.
    pub fn check_races(&mut self, state: StateId, out: &mut Expansion<Fault>) {
        let Execution { vm, rules } = &mut self.execution;
        let mut racing = Vec::new();
        rules.accesses.for_each_conflict(|pair| racing.push(pair));
        rules.notes.has_conflict |= !racing.is_empty();
        if racing.is_empty() || rules.assumptions.learn_contention(&racing) {
            return;
        }
        let mut is_sure = true;
        racing.retain(|&pair| {
            // What the transitions did after a new conflict need not be possible together.
            is_sure &= rules.assumptions.learn_race(vm.program, pair);
            is_reported(pair) && !self.findings.racy_locations.contains(&pair[0].access.location)
        });
        if is_sure && self.findings.is_open() {
            racing.into_iter().for_each(|pair| self.found_race(state, pair, out));
        }
    }

    /// Says whether the location is new.
    pub fn note_race(&mut self, location: LocationId, accesses: [RacingAccess; 2]) -> bool {
        let race =
            Race { location: self.execution.vm.program.location(location).to_string(), accesses };
        self.findings.note_race(location, self.execution.rules.semantics.races, race)
    }

    fn found_race(&mut self, state: StateId, pair: [SharedAccess; 2], out: &mut Expansion<Fault>) {
        let location = pair[0].access.location;
        if self.findings.racy_locations.contains(&location) {
            return;
        }
        let accesses = pair.map(|step| {
            self.execution.rules.steering = Some(Box::default());
            self.execution.steer(Course::UpTo(step.site));
            self.outside_budget(|it| {
                it.run_move(state, &Move::new(step.thread.into(), Start::Run))
            });
            self.execution.rules.steering = None;
            self.explainer().racing_access(&step)
        });
        if self.note_race(location, accesses)
            && self.execution.rules.semantics.races == Races::Error
        {
            out.faults.push(Fault::Race(pair.map(|step| (step.thread, step.site))));
        }
    }
}
