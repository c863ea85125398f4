//! Finds data races, and so checks the reduction.
//!
//! If two plain accesses can race at all, some state has both threads about to make them, each in
//! its next turn. So it is enough to compare the footprints of the turns out of each state, a test
//! that depends on the state alone and loses nothing to state matching. Two accesses that can run
//! one right after the other are ordered by nothing, so every race found this way is real.

use mc_core::{Expansion, StateId};

use super::access::{Footstep, Role};
use super::expansion::Fault;
use super::knowledge::Lesson;
use super::observer::{Course, Observer};
use super::pass::Pass;
use super::transition::Move;
use crate::program::{Location, LocationId};
use crate::report::{Race, RacingAccess};
use crate::schedule::Start;
use crate::{Mode, Races, Shortcut, Vm};

impl Pass {
    /// Compares the footprints of the turns that have just been run out of a state.
    pub fn check_races(&mut self, state: StateId, out: &mut Expansion<Fault>) {
        let mut racing = Vec::new();
        let mut is_sure = true;
        let vm = &mut self.vm;
        for_each_conflict(&mut vm.turn.footprint, |pair| {
            for step in pair.iter().filter(|step| step.role != Role::InStep) {
                if step.is_bulk && vm.knowledge.takes(Shortcut::ATOMIC_COPIES) {
                    vm.knowledge.learn(Lesson::Revoked(Shortcut::ATOMIC_COPIES));
                }
                if step.role == Role::Assumed {
                    // What the turns did after this conflict need not be possible together.
                    is_sure = false;
                    let location = step.access.location;
                    vm.knowledge.learn(match vm.program.locations[location as usize] {
                        Location::Field(_) => Lesson::RacyField(location),
                        Location::Elements(_) => Lesson::RacyElement(location, step.site),
                    });
                }
            }
            if is_reported(pair) && !self.findings.racy_locations.contains(&pair[0].access.location)
            {
                racing.push(pair);
            }
        });
        if is_sure && self.findings.is_open() {
            racing.into_iter().for_each(|pair| self.found_race(state, pair, out));
        }
    }

    fn found_race(&mut self, state: StateId, pair: [Footstep; 2], out: &mut Expansion<Fault>) {
        let location = pair[0].access.location;
        if self.findings.racy_locations.contains(&location) {
            return;
        }
        let accesses = pair.map(|step| {
            let mut observer = Observer::default();
            observer.begin_turn(Course::UpTo(step.site));
            self.vm.observer = Some(Box::new(observer));
            self.run_move(state, &Move::new(step.thread.into(), Start::Run));
            self.vm.observer = None;
            self.vm.racing_access(&step)
        });
        let race = Race { location: self.vm.name_location(location), accesses };
        let is_new = self.findings.note_race(location, self.vm.semantics.races, race);
        if is_new && self.vm.semantics.races == Races::Error {
            out.faults.push(Fault::Race(pair.map(|step| (step.thread, step.site))));
        }
    }
}

/// Whether a conflict is a race to tell the user of.
pub(super) fn is_reported(pair: [Footstep; 2]) -> bool {
    pair.iter().all(|it| matches!(it.role, Role::Switch { .. } | Role::Synchronizing))
        && pair.iter().any(|it| it.role == Role::Switch { is_reported: true })
}

/// Visits the pairs of accesses by different threads that overlap, of which one writes and one is
/// plain, and which are not both under the lock that both turns begin by taking.
pub(super) fn for_each_conflict(
    footprint: &mut Vec<Footstep>,
    mut visit: impl FnMut([Footstep; 2]),
) {
    /// So few are compared faster than sorted.
    const FEW: usize = 32;
    let is_write = |step: &&Footstep| step.access.mode == Mode::Write;
    let may_conflict = match footprint.len() {
        ..=FEW => (footprint.iter().filter(is_write))
            .any(|write| footprint.iter().any(|other| write.conflicts_with(other))),
        _ => footprint.iter().any(Footstep::is_plain) && footprint.iter().any(|it| is_write(&it)),
    };
    if !may_conflict {
        return;
    }
    sort_and_deduplicate(footprint);
    for (position, first) in footprint.iter().enumerate() {
        for second in footprint[position + 1..].iter().take_while(|it| first.overlaps(it)) {
            if first.conflicts_with(second) {
                visit(if first.thread < second.thread {
                    [*first, *second]
                } else {
                    [*second, *first]
                });
            }
        }
    }
}

impl Footstep {
    fn is_plain(&self) -> bool {
        matches!(self.role, Role::Assumed | Role::Switch { .. })
    }

    fn overlaps(&self, other: &Self) -> bool {
        let (one, other) = (&self.access, &other.access);
        one.object == other.object && one.start < other.end && other.start < one.end
    }

    fn conflicts_with(&self, other: &Self) -> bool {
        self.overlaps(other)
            && self.thread != other.thread
            && (self.access.mode == Mode::Write || other.access.mode == Mode::Write)
            && (self.is_plain() || other.is_plain())
            && (self.lock.is_none() || self.lock != other.lock)
    }
}

/// By object, then by offset.
pub(super) fn sort_and_deduplicate(footprint: &mut Vec<Footstep>) {
    footprint.sort_unstable();
    footprint.dedup();
}

impl Vm {
    /// For a thread that is paused before the access.
    pub(super) fn racing_access(&mut self, step: &Footstep) -> RacingAccess {
        let thread = usize::from(step.thread);
        RacingAccess {
            thread: self.thread_name(thread),
            is_write: step.access.mode == Mode::Write,
            locks: self.held_locks(thread),
            stack: self.threads[thread].stack.describe(),
        }
    }

    pub(super) fn name_location(&self, location: LocationId) -> String {
        match self.program.locations[location as usize] {
            Location::Field(field) => format!("{field:?}"),
            Location::Elements(class) => class.type_name(),
        }
    }
}
