//! Watches a turn as it is recorded, or steers it as it is replayed.
//!
//! A thread *arrives* at an instruction each time it is about to do something there that could
//! matter to other threads, whether or not the search would pause it. Counting arrivals therefore
//! names a point of a turn in a way that no reduction affects.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::knowledge::Site;
use super::narration::Narration;
use crate::schedule::Until;
use crate::trap::Cause;
use crate::{CodePlace, Outcome, Trap, Vm};

#[derive(Clone, Default)]
pub(crate) struct Observer {
    /// The shortcuts that have been taken.
    pub(super) shortcuts: BTreeSet<&'static str>,
    pub(super) names: Option<super::naming::Names>,
    pub(super) narration: Option<Box<Narration>>,
    pub(super) events: Option<Vec<super::events::Event>>,
    /// In this turn, by method id and bytecode offset.
    arrivals: FxHashMap<(u32, u16), u64>,
    last_instruction: u64,
    course: Course,
}

#[derive(Clone, Default)]
pub(super) enum Course {
    /// The turn ends where the search would end it.
    #[default]
    Free,
    /// The same, or before the racing access at this site.
    UpTo(Site),
    Steered(Until),
}

impl Observer {
    pub(super) fn begin_turn(&mut self, course: Course) {
        self.arrivals.clear();
        self.last_instruction = u64::MAX;
        self.course = course;
    }

    pub(super) fn stops_before(&self, site: Site) -> bool {
        matches!(self.course, Course::UpTo(wanted) if wanted == site)
    }

    /// Names the point at which a thread has just paused.
    pub(super) fn pause_at(&self, place: CodePlace) -> Until {
        let CodePlace { method, bytecode_offset: offset } = place;
        Until::Before {
            class: method.class.name.to_owned(),
            method: format!("{}{}", method.name, method.descriptor),
            offset,
            arrival: self.arrivals[&(method.id, offset)],
        }
    }
}

impl Vm {
    /// Counts an arrival, and pauses if a steered turn ends here. Says whether it is steered.
    #[cold]
    pub(super) fn observe_arrival(&mut self) -> Outcome<bool> {
        let place = self.stack.top().place();
        let Some(observer) = &mut self.observer else { return Ok(false) };
        if std::mem::replace(&mut observer.last_instruction, self.instructions) != self.instructions
        {
            *observer.arrivals.entry((place.method.id, place.bytecode_offset)).or_default() += 1;
            if let Course::Steered(until @ Until::Before { offset, .. }) = &observer.course
                && *offset == place.bytecode_offset
                && *until == observer.pause_at(place)
            {
                return Err(Trap(Cause::Pause));
            }
        }
        Ok(matches!(observer.course, Course::Steered(_)))
    }
}
