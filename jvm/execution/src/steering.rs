//! Names the points of a transition as it is recorded, and stops it at one as it is replayed.
//!
//! A thread *arrives* at an instruction each time it is about to do something there that could
//! matter to other threads, whether or not the search would pause it. Counting arrivals therefore
//! names a point of a transition in a way that no reduction affects.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use vm::{CodePlace, Outcome, Trap, Vm};

use crate::assumptions::Site;

#[derive(Clone, Default)]
pub struct Steering {
    /// The names of the assumptions that have been relied on.
    pub assumed: BTreeSet<&'static str>,
    /// A report will be made of this execution, so its output and its full messages are wanted.
    pub is_reported: bool,
    /// It is to show a livelock, which no time limit may cut short.
    pub leads_into_cycle: bool,
    /// In this transition, by method id, bytecode offset and [`Point::is_line`].
    arrivals: FxHashMap<(u32, u16, bool), u64>,
    /// The last arrival was at a line.
    is_at_line: bool,
    last_instruction: u64,
    course: Course,
}

/// Where a transition is to end.
#[derive(Clone, Default)]
pub enum Course {
    /// Where the search would end it.
    #[default]
    Free,
    /// The same, or before the racing access at this site.
    UpTo(Site),
    /// At this point and no other, if there is one.
    Steered(Option<Point>),
}

/// A thread is about to do something to shared data at this instruction, for the `arrival`-th time
/// in its transition. Traces store it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub class: String,
    pub method: String,
    pub offset: u16,
    pub arrival: u64,
    /// It only comes to a new place in the user's code there, which a look at its stack can tell.
    /// Those arrivals are counted apart.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_line: bool,
}

impl Steering {
    pub fn begin_transition(&mut self, course: Course) {
        self.arrivals.clear();
        self.last_instruction = u64::MAX;
        self.course = course;
    }

    /// The point at which a thread has just paused.
    pub fn point_at(&self, place: CodePlace) -> Point {
        let CodePlace { method, bytecode_offset: offset } = place;
        Point {
            class: method.class.name.to_owned(),
            method: format!("{}{}", method.name, method.descriptor),
            offset,
            arrival: self.arrivals[&(method.id, offset, self.is_at_line)],
            is_line: self.is_at_line,
        }
    }

    /// For a thread that has paused there, and goes on in the same step. It will arrive once more,
    /// but not at the line.
    pub fn retract(&mut self, place: CodePlace) {
        if !self.is_at_line {
            let key = (place.method.id, place.bytecode_offset, false);
            self.arrivals.entry(key).and_modify(|it| *it -= 1);
        }
        self.last_instruction = u64::MAX;
    }

    pub(crate) fn stops_before(&self, site: Site) -> bool {
        matches!(self.course, Course::UpTo(wanted) if wanted == site)
    }

    /// Counts an arrival, and pauses if a steered transition ends here. Says whether it is steered.
    #[cold]
    pub(crate) fn arrive(&mut self, vm: &Vm) -> Outcome<bool> {
        let instruction = vm.running.instructions;
        if std::mem::replace(&mut self.last_instruction, instruction) != instruction {
            self.count_arrival(vm, false)?;
        }
        Ok(matches!(self.course, Course::Steered(_)))
    }

    /// Whether a steered transition is to end at a line. `None` if it is not steered.
    pub(crate) fn ends_at_line(&self) -> Option<bool> {
        let Course::Steered(point) = &self.course else { return None };
        Some(point.as_ref().is_some_and(|it| it.is_line))
    }

    pub(crate) fn count_arrival(&mut self, vm: &Vm, is_line: bool) -> Outcome<()> {
        let place = vm.top().place();
        *self.arrivals.entry((place.method.id, place.bytecode_offset, is_line)).or_default() += 1;
        self.is_at_line = is_line;
        match &self.course {
            Course::Steered(Some(point))
                if point.offset == place.bytecode_offset && *point == self.point_at(place) =>
            {
                Err(Trap::pause())
            }
            _ => Ok(()),
        }
    }
}
