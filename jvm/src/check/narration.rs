//! Puts the steps of a replay into words.

use rustc_hash::FxHashMap;

use super::Access;
use super::naming::simple_name;
use crate::program::Location;
use crate::report::{Action, StepReport};
use crate::{ARRAY_BASE_OFFSET, Mode, Ref, Vm};

#[derive(Clone, Default)]
pub(super) struct Narration {
    events: Vec<Event>,
    /// For each step, its thread's number and name.
    steps: Vec<(usize, String)>,
    locations: FxHashMap<(Ref, u32), Traffic>,
}

#[derive(Clone)]
struct Event {
    step: usize,
    action: Action,
    /// For an access, which is worth telling only if threads communicate through its location.
    location: Option<(Ref, u32)>,
}

#[derive(Clone, Copy)]
struct Traffic {
    first_thread: usize,
    has_other_thread: bool,
    is_written: bool,
}

/// The events that are kept of one step, which may be a long computation.
const MAX_EVENTS_OF_A_STEP: usize = 1000;

impl Narration {
    pub fn begin_step(&mut self, thread: usize, name: &str) {
        self.steps.push((thread, name.to_owned()));
    }

    /// The report, and where in it the step with index `marked` begins. Steps of one thread in a
    /// row are told as one.
    pub fn finish(self, marked: Option<usize>) -> (Vec<StepReport>, Option<usize>) {
        let is_contested = |location| {
            self.locations
                .get(&location)
                .is_some_and(|it: &Traffic| it.has_other_thread && it.is_written)
        };
        let (mut reports, mut mark) = (Vec::<StepReport>::new(), None);
        let mut last_thread = None;
        for event in self.events.iter().filter(|it| it.location.is_none_or(is_contested)) {
            let (thread, name) = &self.steps[event.step];
            let is_marked = mark.is_none() && marked.is_some_and(|marked| event.step >= marked);
            if is_marked {
                mark = Some(reports.len());
            }
            if last_thread.replace(thread) != Some(thread) || is_marked {
                reports.push(StepReport { thread: name.clone(), actions: Vec::new() });
            }
            if let Some(StepReport { actions, .. }) = reports.last_mut()
                && actions.last() != Some(&event.action)
            {
                actions.push(event.action.clone());
            }
        }
        let end = reports.len();
        (reports, marked.map(|_| mark.unwrap_or(end)))
    }

    fn has_room(&self) -> bool {
        let full = self.events.len().checked_sub(MAX_EVENTS_OF_A_STEP).map(|it| &self.events[it]);
        full.is_none_or(|event| event.step + 1 < self.steps.len())
    }
}

impl Vm {
    #[inline]
    pub(crate) fn is_narrating(&self) -> bool {
        self.observer.as_ref().is_some_and(|observer| observer.narration.is_some())
    }

    /// Tells a replay what the running thread does, as a phrase that follows its name.
    #[inline]
    pub fn narrate(&mut self, describe: impl FnOnce(&mut Vm) -> String) {
        if self.is_narrating() {
            let description = describe(self);
            self.add_event(description, None);
        }
    }

    /// Tells what the running thread does to an object, unless that is a library's own business.
    #[inline]
    pub fn narrate_on(&mut self, object: Ref, verb: &str) {
        let is_internal = |vm: &Vm| {
            let class = vm.accessing_code().map_or("", |method| method.class.name);
            let is_wrapper = class.contains("CountDownLatch");
            vm.is_in_step() || class.starts_with("java/util/concurrent/") && !is_wrapper
        };
        if self.is_narrating() && !is_internal(self) {
            self.narrate(|vm| format!("{verb} {}", vm.name_object(object)));
        }
    }

    #[inline]
    pub(super) fn narrate_access(&mut self, access: Access) {
        if self.is_narrating() {
            self.add_access(access);
        }
    }

    #[cold]
    fn add_access(&mut self, access: Access) {
        let (location, thread) = ((access.object, access.start), self.current);
        let Some(narration) = self.narration() else { return };
        let first = Traffic { first_thread: thread, has_other_thread: false, is_written: false };
        let traffic = narration.locations.entry(location).or_insert(first);
        traffic.has_other_thread |= traffic.first_thread != thread;
        traffic.is_written |= access.mode == Mode::Write;
        if narration.has_room()
            && let Some(description) = self.describe_access(access)
        {
            self.add_event(description, Some(location));
        }
    }

    /// An access in a library is told as the user's call into it.
    fn describe_access(&self, access: Access) -> Option<String> {
        let methods = self.frames().map(|it| it.method).filter(|method| !method.is_hidden());
        if let Some(called) = methods.take_while(|method| !method.class.is_user_code).last() {
            let is_bookkeeping = called.class == self.program.core().thread
                && matches!(called.name, "<init>" | "start" | "run" | "exit");
            return (!is_bookkeeping)
                .then(|| format!("runs {}.{}", simple_name(called.class), called.name));
        }
        let verb = if access.mode == Mode::Write { "writes" } else { "reads" };
        Some(match self.program.locations[access.location as usize] {
            Location::Field(field) => format!("{verb} {}.{}", simple_name(field.class), field.name),
            Location::Elements(class) => {
                let size = class.component.map_or(1, |it| it.basic_type.size());
                let position = (access.start as usize - ARRAY_BASE_OFFSET as usize) / size;
                format!("{verb} element {position} of the {}", simple_name(class))
            }
        })
    }

    fn add_event(&mut self, description: String, location: Option<(Ref, u32)>) {
        let in_user_code = self.frames().find(|place| place.method.class.is_user_code);
        let place = in_user_code.or_else(|| self.frames().find(|place| !place.method.is_hidden()));
        let action = Action { description, place: place.map(|place| place.describe()) };
        if let Some(narration) = self.narration().filter(|it| it.has_room() || location.is_none()) {
            narration.events.push(Event { step: narration.steps.len() - 1, action, location });
        }
    }

    pub(super) fn narration(&mut self) -> Option<&mut Narration> {
        self.observer.as_mut()?.narration.as_mut()
    }
}
