//! Puts the wait of a stuck thread into words.

use super::deadlock::{OWNABLE, Stuck};
use super::naming::simple_name;
use crate::{Blocker, Ref, Vm, Wait};

impl Vm {
    /// What a stuck thread does, as a phrase that follows its name.
    pub(super) fn describe_wait(&mut self, stuck: &Stuck) -> String {
        let object = self.awaited(stuck);
        let wait = match stuck.blocker {
            Blocker::Monitor { owner, .. } => {
                let object = self.name_object(object);
                format!("waits for the monitor of `{object}`, held by {}", self.thread_name(owner))
            }
            Blocker::Initialization { class, owner } => {
                let (class, owner) = (simple_name(class), self.thread_name(owner));
                format!("waits for the class `{class}`, which {owner} is initialising")
            }
            Blocker::Sleep => return "sleeps".to_owned(),
            Blocker::Join { .. } | Blocker::Notification { .. }
                if self.thread_number(object).is_some() =>
            {
                format!("waits for {} to end", self.name_object(object))
            }
            _ => self.describe_wait_in_library(stuck, object),
        };
        if stuck.has_deadline() { format!("{wait}, with a timeout") } else { wait }
    }

    fn describe_wait_in_library(&mut self, stuck: &Stuck, object: Ref) -> String {
        let frames = self.threads[stuck.thread].stack.receivings();
        let known = (self.program.library.vocabulary.wait)(self, &frames, object);
        let Wait { phrase, kind, subject } = match (known, stuck.blocker) {
            (Some(wait), _) => wait,
            (None, Blocker::Notification { .. }) => {
                Wait { phrase: "waits to be notified on {}", kind: "", subject: object }
            }
            (None, _) if object.is_null() => return "is parked".to_owned(),
            (None, _) => Wait { phrase: "waits for {}", kind: "", subject: object },
        };
        let name = self.name_awaited(stuck.thread, kind, subject);
        let is_ownable = !subject.is_null() && self.class_of(subject).extends(OWNABLE);
        let owner = if is_ownable { self.exclusive_owner(subject) } else { Ref::NULL };
        if !owner.is_null() {
            let ended = if self.is_thread_alive(owner) { "" } else { ", which has ended" };
            return format!("waits for {name}, held by {}{ended}", self.name_object(owner));
        }
        let readers = self.lock_holders(stuck.thread, subject);
        if !readers.is_empty() {
            let readers: Vec<_> = readers.iter().map(|&it| self.thread_name(it)).collect();
            return format!("waits for {name}, held for reading by {}", readers.join(" and "));
        }
        phrase.replace("{}", &name)
    }

    /// What a thread parks on may be deep inside the object that the user called.
    fn name_awaited(&mut self, thread: usize, kind: &str, object: Ref) -> String {
        let name = self.with_names(|names, vm| {
            let mut events = vm
                .narration_so_far()
                .into_iter()
                .flat_map(|it| it.events_of(vm.threads[thread].status.object).rev());
            let called = events.next().and_then(|event| event.call()?.receiver);
            let subject =
                called.filter(|it| !it.is_null() && !names.knows(object)).unwrap_or(object);
            (!subject.is_null()).then(|| names.object(vm, subject))
        });
        match name {
            Some(name) if name.starts_with(kind) => format!("`{name}`"),
            Some(name) => format!("the {kind} `{name}`"),
            None if kind.starts_with(['A', 'E', 'I', 'O', 'U', 'e']) => format!("an {kind}"),
            None => format!("a {kind}"),
        }
    }
}
