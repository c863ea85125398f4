//! Puts single events into words.

use classfile::descriptor::BasicType;
use vm::{Mode, Ref, Value, Vm, simplify};

use super::{Call, Entry, EntryId, Narration, What};
use crate::findings::Mark;
use crate::focus::Focus;
use crate::literals::literal;
use crate::naming::{Datum, Names};
use crate::vocabulary::Vocabulary;

/// The remark on a read that has seen an earlier write than the latest, or on a call with one.
pub(crate) const STALE: &str = "stale";

/// All that it takes to speak of an execution that has ended.
pub(crate) struct Narrator<'a> {
    pub vm: &'a Vm,
    pub names: &'a mut Names,
    pub narration: &'a Narration,
    /// That of the narration, or a wider one.
    pub focus: Focus,
    /// The events that an explanation has pointed to. The schedule shows them in any case.
    pub cited: Vec<EntryId>,
}

impl<'a> Narrator<'a> {
    pub fn new(vm: &'a Vm, names: &'a mut Names, narration: &'a Narration) -> Self {
        Self { vm, names, narration, focus: narration.focus, cited: Vec::new() }
    }

    pub fn vocabulary(&self) -> &'static Vocabulary {
        self.names.setting.vocabulary
    }

    pub fn thread(&self, thread: Ref) -> String {
        let known = self.narration.threads.get(&thread);
        known.map_or_else(|| self.vm.name_of_thread(thread), |it| it.name.clone())
    }

    /// Points to an event, with its own words as the label.
    pub fn cite(&mut self, event: &Entry, is_primary: bool) -> Option<Mark> {
        self.cited.push(event.id);
        let label = self.label(event);
        Some(Mark { place: event.place()?, label, is_primary })
    }

    /// Its phrase, and for a call also the result.
    pub(super) fn label(&mut self, event: &Entry) -> String {
        let mut label = self.phrase(event);
        if let What::InCall(call, _) = &event.what {
            let mut later = self.narration.after(event.id).filter(|it| it.thread == event.thread);
            let result = later.find_map(|it| match it.what {
                What::Return(ref returning, result) if returning.id == call.id => Some(result),
                _ => None,
            });
            label += &self.result(result.flatten());
            if event.is_stale() {
                label += &format!(" ({STALE})");
            }
        }
        label
    }

    /// The name of what [`Entry::subject`] gives.
    pub fn subject(&mut self, event: &Entry) -> String {
        match (&event.what, event.subject()) {
            (What::Access(access), _) => self.names.slot(self.vm, access.slot),
            (_, subject) => self.object(subject.map_or(Ref::NULL, |((object, _), _)| object)),
        }
    }

    pub(super) fn phrase(&mut self, event: &Entry) -> String {
        match &event.what {
            What::Access(access) => {
                let (slot, value) =
                    (self.names.slot(self.vm, access.slot), self.value(access.value));
                match access.mode {
                    Mode::Read if access.is_stale => format!("reads {slot} -> {value} ({STALE})"),
                    Mode::Read => format!("reads {slot} -> {value}"),
                    Mode::Write => format!("writes {slot} = {value}"),
                }
            }
            What::InCall(call, _) => self.call(call),
            What::Return(call, None) => format!("{}() returns", call.callee.name),
            What::Return(call, Some(value)) => {
                format!("{}() returns {}", call.callee.name, self.value(*value))
            }
            What::Throw(_, throwable) => format!("throws {}", self.class_of(*throwable)),
            What::Catch(throwable) => format!("catches {}", self.class_of(*throwable)),
            What::Lock(object) => format!("locks {}", self.object(*object)),
            What::Unlock(object) => format!("unlocks {}", self.object(*object)),
            What::BlockOnMonitor(object) => format!("blocks on {}", self.object(*object)),
            What::BlockOnClass(class) => format!("blocks on the class {}", class.simple_name()),
            What::Pause => "(preempted)".to_owned(),
            What::Phrase(phrase) => phrase.clone(),
            What::Gap | What::Omission { is_of_several: false } => "(computes for long)".to_owned(),
            What::Omission { .. } => "(several threads run for long)".to_owned(),
        }
    }

    pub(super) fn call(&mut self, call: &Call) -> String {
        let arguments =
            call.arguments.iter().map(|it| it.map_or("_".to_owned(), |it| self.value(it)));
        let arguments = arguments.collect::<Vec<_>>().join(", ");
        let class = simplify(call.callee.class);
        match call.receiver {
            _ if call.callee.name == "<init>" => format!("new {class}({arguments})"),
            Some(Ref::NULL) | None => format!("{class}.{}({arguments})", call.callee.name),
            Some(receiver) => {
                format!("{}.{}({arguments})", self.object(receiver), call.callee.name)
            }
        }
    }

    pub(super) fn result(&mut self, result: Option<Datum>) -> String {
        result.map(|value| format!(" -> {}", self.value(value))).unwrap_or_default()
    }

    pub fn object(&mut self, object: Ref) -> String {
        if object.is_null() { "null".to_owned() } else { self.names.object(self.vm, object) }
    }

    /// Whether a read tells more than the name of what it reads.
    pub fn has_news(&self, event: &Entry) -> bool {
        match &event.what {
            _ if event.is_stale() => true,
            What::Access(access) if access.mode == Mode::Read && !access.is_final => {
                let (of, bits) = access.value;
                access.source.is_some()
                    || of != BasicType::Reference
                    || !self.names.knows(Ref::from_register(bits))
                    || literal(self.vm, of, bits).is_some()
            }
            What::InCall(call, doings) => {
                // What only one thread can reach, such as the builder of a message, is no news.
                let is_shared = |it: Ref| it.is_null() || self.vm.is_shared(it);
                let has_subject = call.receiver.is_some_and(is_shared) || doings.source.is_some();
                has_subject && !doings.slots.is_empty() && !self.is_incidental(call)
            }
            _ => false,
        }
    }

    pub(super) fn is_incidental(&self, call: &Call) -> bool {
        (self.vocabulary().is_incidental)(call.callee)
    }

    pub fn value(&mut self, value: Datum) -> String {
        self.names.value(self.vm, value)
    }

    fn class_of(&self, object: Ref) -> String {
        self.vm.class_of(object).simple_name()
    }
}
