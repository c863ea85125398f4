//! Puts values, objects and threads into words.

use explain::inspect::{Cell, Key, Object, ObjectId, StaleRead, Status, ThreadId, Value, present};

use super::Session;
use crate::command::Refusal;

/// How many of an object's cells are shown on one line.
const CELLS_IN_A_LINE: usize = 8;

impl Session<'_> {
    /// The objects that the execution has met up to this step.
    pub(crate) fn known_objects(&self) -> std::ops::Range<ObjectId> {
        0..self.recording.objects.partition_point(|object| object.since <= self.step)
    }

    pub(crate) fn started_threads(&self) -> impl Iterator<Item = ThreadId> {
        let threads = &self.recording.threads;
        (0..threads.len()).filter(|&id| threads[id].state.at(self.step).status != Status::Unborn)
    }

    /// Of threads with one name, the last to start.
    pub(super) fn thread_named(&self, name: &str) -> Result<ThreadId, Refusal> {
        let named = self.started_threads().filter(|&id| self.recording.threads[id].name == name);
        let numbered = || self.started_threads().find(|id| name.parse() == Ok(id + 1));
        named.last().or_else(numbered).ok_or_else(|| {
            format!("no thread `{name}` has started at this step; `threads` lists them")
        })
    }

    pub(super) fn brief(&self, value: &Value) -> String {
        match value {
            Value::Absent => "(none)".to_owned(),
            Value::Literal(text) => text.to_string(),
            &Value::Object(id) => self.recording.objects[id].name.clone(),
        }
    }

    /// An object that is named after the cell which holds it, or after its holder, shows as its class.
    pub(super) fn content(&self, holder: Option<ObjectId>, key: &Key, value: &Value) -> String {
        let &Value::Object(id) = value else { return self.brief(value) };
        let Object { name, class, .. } = &self.recording.objects[id];
        let is_inside =
            |it| [&self.path(it, key), &self.recording.objects[it].name].contains(&name);
        let is_home = *name == self.key_text(key) || holder.is_some_and(is_inside);
        if is_home { class.clone() } else { name.clone() }
    }

    /// With the class and the content of an object.
    pub(crate) fn summary(&self, value: &Value) -> String {
        let &Value::Object(id) = value else { return self.brief(value) };
        let cells = present(&self.recording.objects[id].cells, self.step);
        let mut parts: Vec<_> = (cells.take(CELLS_IN_A_LINE + 1))
            .map(|(Cell { key, .. }, value)| {
                format!("{} = {}", self.key_text(key), self.content(Some(id), key, value))
            })
            .collect();
        if let Some(beyond) = parts.get_mut(CELLS_IN_A_LINE) {
            *beyond = "...".to_owned();
        }
        match parts.is_empty() {
            true => self.title(id),
            false => format!("{} {{{}}}", self.title(id), parts.join(", ")),
        }
    }

    pub(crate) fn key_text(&self, key: &Key) -> String {
        match key {
            Key::Name(name) => name.clone(),
            Key::Index(index) => format!("[{index}]"),
            Key::Entry { of } => format!("[{}]", self.brief(of)),
        }
    }

    /// Such as `show (Show)`, or `Node#1`.
    pub(super) fn title(&self, id: ObjectId) -> String {
        let Object { name, class, statics_of, .. } = &self.recording.objects[id];
        let is_telling = statics_of.is_some() || name.starts_with(&format!("{class}#"));
        if is_telling { name.clone() } else { format!("{name} ({class})") }
    }

    pub(super) fn holding(&self, id: ObjectId, holder: ThreadId) -> String {
        format!("{} is held by {}", self.title(id), self.recording.threads[holder].name)
    }

    /// Such as `show.left`.
    pub(super) fn path(&self, id: ObjectId, key: &Key) -> String {
        let object = &self.recording.objects[id];
        let holder = object.name.strip_suffix(".class").unwrap_or(&object.name);
        let dot = if matches!(key, Key::Name(_)) { "." } else { "" };
        format!("{holder}{dot}{}", self.key_text(key))
    }

    /// Such as `reads show.left -> 1 (stale; the latest write is 0)`.
    pub(super) fn staleness(&self, read: &StaleRead) -> String {
        let (seen, latest) = (self.brief(&read.seen), self.brief(&read.latest));
        let path = self.path(read.object, &read.key);
        format!("reads {path} -> {seen} (stale; the latest write is {latest})")
    }

    /// A phrase that follows the thread's name.
    pub(super) fn activity(&self, thread: ThreadId) -> String {
        let state = self.recording.threads[thread].state.at(self.step);
        let is_running = self.step < self.recording.last_step()
            && self.recording.steps[self.step].thread == thread;
        if is_running && state.status == Status::Ready {
            return "runs".to_owned();
        }
        let others = self.names(state.waits_for.iter().copied());
        let activity = &state.activity;
        match (state.object.map(|object| self.title(object)), state.status) {
            (_, Status::Waiting) if !others.is_empty() => format!("{activity} {others}"),
            (Some(object), _) if !others.is_empty() => {
                format!("{activity} {object}, held by {others}")
            }
            (Some(object), _) => format!("{activity} {object}"),
            (None, _) => activity.clone(),
        }
    }

    fn names(&self, threads: impl Iterator<Item = ThreadId>) -> String {
        let name = |id: ThreadId| match &self.recording.threads[id] {
            it if it.state.at(self.step).status == Status::Ended => {
                format!("{}, which has ended", it.name)
            }
            it => it.name.clone(),
        };
        Vec::from_iter(threads.map(name)).join(" and ")
    }

    /// Such as `main at Bank.transfer(Bank.java:12)`.
    pub(super) fn whereabouts(&self, step: usize) -> String {
        let running = self.recording.steps[step];
        let name = &self.recording.threads[running.thread].name;
        match running.frame {
            Some(frame) => format!("{name} at {}", self.recording.place(frame, step)),
            None => format!("{name} in library code"),
        }
    }
}

/// Whether `name` is a binary name or an end of it, with dots or dollars before nested classes.
pub(super) fn is_class(binary_name: &str, name: &str) -> bool {
    let dotted = |name: &str| format!(".{}", name.replace('$', "."));
    dotted(binary_name).ends_with(&dotted(name))
}
