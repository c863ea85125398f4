//! Puts the wait of a stuck thread into words.

use execution::{Stuck, Wait};
use vm::{Blocker, Ref};

use super::Explainer;
use crate::vocabulary::{WaitDescription, receivings};

impl Explainer<'_> {
    /// What a stuck thread does, as a phrase that follows its name.
    pub(super) fn describe_wait(&mut self, stuck: &Stuck) -> String {
        let holders = stuck.wait.holders().iter().map(|&it| self.execution.vm.thread_name(it));
        let holders = Vec::from_iter(holders).join(" and ");
        let wait = match stuck.wait {
            Wait::Monitor { object, .. } => {
                format!("waits for the monitor of `{}`, held by {holders}", self.name(object))
            }
            Wait::Initialization { class, .. } => {
                format!(
                    "waits for the class `{}`, which {holders} is initialising",
                    class.simple_name()
                )
            }
            Wait::Sleep => return "sleeps".to_owned(),
            Wait::Carrier(1) => "waits for the one carrier thread, which is pinned".to_owned(),
            Wait::Carrier(count) => {
                format!("waits for a carrier thread, but all {count} are pinned")
            }
            Wait::End(thread) => format!("waits for {} to end", self.name(thread)),
            _ => self.describe_wait_in_library(stuck, &holders),
        };
        if stuck.has_deadline() { format!("{wait}, with a timeout") } else { wait }
    }

    fn describe_wait_in_library(&mut self, stuck: &Stuck, holders: &str) -> String {
        let (vm, object) = (&self.execution.vm, stuck.wait.object());
        if let Blocker::SystemCall { events, .. } = stuck.blocker {
            return (self.vocabulary.system_call)(vm, object, events);
        }
        let frames = receivings(&vm.state.threads[stuck.thread].stack);
        let plain = |phrase| WaitDescription { phrase, kind: "", subject: object };
        let WaitDescription { phrase, kind, subject } =
            match ((self.vocabulary.wait)(vm, &frames, object), &stuck.wait) {
                (Some(known), _) => known,
                (None, Wait::Notification(_)) => plain("waits to be notified on {}"),
                (None, _) if object.is_null() => return "is parked".to_owned(),
                (None, _) => plain("waits for {}"),
            };
        let name = self.name_awaited(stuck.thread, kind, subject);
        let vm = &self.execution.vm;
        let owner = (!subject.is_null()).then(|| (self.vocabulary.owner)(vm, subject)).flatten();
        if let Some(owner) = owner.filter(|it| !it.is_null()) {
            let ended = if vm.is_thread_alive(owner) { "" } else { ", which has ended" };
            format!("waits for {name}, held by {}{ended}", self.name(owner))
        } else if subject == object && !holders.is_empty() {
            format!("waits for {name}, held for reading by {holders}")
        } else {
            phrase.replace("{}", &name)
        }
    }

    /// What a thread parks on may be deep inside the object of the JDK that the program called.
    fn name_awaited(&mut self, thread: usize, kind: &str, object: Ref) -> String {
        let mut narrator = self.narrator();
        let closest = narrator.narration.closer.as_deref().unwrap_or(narrator.narration);
        let last = closest.last_event_of(narrator.vm.state.threads[thread].status.object);
        let called = last.and_then(|event| event.call()?.receiver);
        let subject =
            called.filter(|it| !it.is_null() && !narrator.names.knows(object)).unwrap_or(object);
        match (!subject.is_null()).then(|| narrator.object(subject)) {
            Some(name) if name.starts_with(kind) => format!("`{name}`"),
            Some(name) => format!("the {kind} `{name}`"),
            None if kind.starts_with(['A', 'E', 'I', 'O', 'U', 'e']) => format!("an {kind}"),
            None => format!("a {kind}"),
        }
    }
}
