//! Finds the races that hide behind something which orders threads without making one happen
//! before the other: a long sleep, an opaque flag, or another race.
//!
//! Such accesses are never both about to run, so no state shows them. They add no behaviour,
//! and only need reporting. Vector clocks find them along a sample of executions.

use execution::{EventLog, Races, unordered_accesses};
use explain::Race;
use mc_core::{Halt, StateId};
use rustc_hash::FxHashSet;
use trace::{Ending, Schedule, follow};
use vm::{LocationId, identity_hash};

use super::{Pass, halt_for};

const MAX_SAMPLES: u32 = 64;
const MAX_SAMPLE_STEPS: usize = 2000;

/// The samples take about this many instructions, or a twentieth of the search's if that is more.
const SAMPLING_INSTRUCTIONS: u64 = 400_000;

/// They get more for as long as the report would call the program free of races.
const INSTRUCTIONS_FOR_A_FIRST_RACE: u64 = 8_000_000;

impl Pass {
    /// To be called at the end of a pass. A race that counts as an error is left in the findings.
    pub fn sample_hidden_races(&mut self, searched_instructions: u64) -> Result<(), Halt> {
        let may_hide = self.execution.rules.assumptions.has_races()
            || self.execution.rules.notes.has_weak_access
            || self.time.has_passed();
        if !may_hide || std::mem::replace(&mut self.findings.has_sampled, true) {
            return Ok(());
        }
        let (start, mut paths) = (self.instructions(), FxHashSet::default());
        for sample in 0..MAX_SAMPLES {
            let allowed = match self.findings.racy_locations.is_empty() {
                true => INSTRUCTIONS_FOR_A_FIRST_RACE,
                false => SAMPLING_INSTRUCTIONS,
            };
            if self.instructions() - start > allowed.max(searched_instructions / 20) {
                break;
            }
            let path = match self.within_budget(|pass| pass.sample_path(sample)) {
                Err(_) if !self.findings.untold.is_empty() => break,
                path => path?,
            };
            if !paths.insert(path.clone()) {
                continue;
            }
            let mut schedule = self.schedule_along(&path, Ending::Sample);
            for (location, race) in self.races_along(&schedule)? {
                if self.findings.note_race(
                    location,
                    self.execution.rules.semantics.races,
                    race.clone(),
                ) && self.execution.rules.semantics.races == Races::Error
                {
                    schedule.ending = Ending::Unordered(race.location);
                    self.secure(&schedule);
                    let violation = self.violation_of(&schedule);
                    self.findings.untold.push(violation);
                }
            }
        }
        if self.findings.untold.is_empty() { Ok(()) } else { Err(Halt::Restart) }
    }

    /// The first race on each location.
    fn races_along(&mut self, schedule: &Schedule) -> Result<Vec<(LocationId, Race)>, Halt> {
        let followed = self.rehearse(|pass| follow(&mut pass.execution, &mut pass.store, schedule));
        let log = self.execution.rules.observers.detach::<EventLog>();
        followed.map_err(halt_for)?;
        let (log, mut explainer) = (log.expect("a sample is logged").events, self.explainer());
        let races = unordered_accesses(&log).into_iter();
        Ok(races.map(|race| (race.location, explainer.unordered(&log, race))).collect())
    }

    /// A path on which the threads keep running for a while, the same for the same `seed`.
    fn sample_path(&mut self, seed: u32) -> Result<Vec<StateId>, Halt> {
        let mut path = vec![self.initial];
        let mut last = None;
        while path.len() < MAX_SAMPLE_STEPS {
            let mut successors = self.expand_quietly(path[path.len() - 1]).successors;
            self.execution.rules.budget.heed(&self.execution.vm.state.heap).map_err(halt_for)?;
            successors.retain(|successor| !path.contains(&successor.state));
            if successors.is_empty() {
                break;
            }
            let random = identity_hash(seed << 16 | path.len() as u32) as usize;
            let stays = successors
                .iter()
                .find(|it| Some(it.actor) == last && (random >> 16) % 8 < seed as usize % 8);
            let next = stays.unwrap_or(&successors[random % successors.len()]);
            last = Some(next.actor);
            path.push(next.state);
        }
        Ok(path)
    }
}
