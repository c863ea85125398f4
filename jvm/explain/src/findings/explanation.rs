//! Why an execution fails, in the user's terms. Names from the program stand between backticks.

use vm::StackFrame;

use crate::focus::Focus;

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// One sentence on what happened. A throwable's text may bring line feeds into it.
    pub summary: String,
    /// The most telling first.
    pub clues: Vec<Clue>,
}

/// One fact, with the lines that show it.
#[derive(Clone, Debug)]
pub struct Clue {
    pub text: String,
    /// In the order in which they ran. There are none for a fact of less weight.
    pub marks: Vec<Mark>,
    /// Where the fact holds, the innermost frame first. It may be empty.
    pub stack: Vec<StackFrame>,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub place: StackFrame,
    pub label: String,
    /// It is where the fact holds, and not what has led there.
    pub is_primary: bool,
}

/// A lock that a thread holds.
#[derive(Clone, Debug)]
pub struct HeldLock {
    pub name: String,
    /// Where the code in focus took it, if that is known.
    pub since: Option<StackFrame>,
    /// A `synchronized` method took it, so `since` is the first line of that one's body.
    pub is_by_method: bool,
}

impl Clue {
    /// Adds a label for the innermost of the user's frames, after one for each lock that is held.
    pub fn at(text: String, stack: Vec<StackFrame>, label: &str, locks: &[HeldLock]) -> Self {
        Self::within(Focus::User, text, stack, label, locks)
    }

    /// The same for the innermost frame in focus.
    pub(crate) fn within(
        focus: Focus,
        text: String,
        stack: Vec<StackFrame>,
        label: &str,
        locks: &[HeldLock],
    ) -> Self {
        let taken = locks.iter().filter_map(|lock| {
            let when = if lock.is_by_method { " on entering this method" } else { "" };
            Some(Mark::leading(lock.since.clone()?, format!("takes `{}`{when}", lock.name)))
        });
        let place = stack.iter().find(|frame| focus.shows(frame)).cloned();
        let here = place.map(|place| Mark { place, label: label.to_owned(), is_primary: true });
        Self { text, marks: taken.chain(here).collect(), stack }
    }

    /// Whether it shows a line that is not the user's.
    pub fn looks_into_library(&self) -> bool {
        self.marks.iter().any(|mark| !mark.place.is_user_code)
    }

    /// If so, also marks the user's line that has led there.
    pub(crate) fn mark_users_call(&mut self) {
        let caller = self.stack.iter().find(|frame| frame.is_user_code);
        let is_new = |caller: &&StackFrame| self.marks.iter().all(|mark| mark.place != **caller);
        if let Some(caller) = caller.filter(|it| self.looks_into_library() && is_new(it)) {
            self.marks.push(Mark::leading(caller.clone(), "inside this call".to_owned()));
        }
    }

    pub fn aside(text: String, stack: Vec<StackFrame>) -> Self {
        Self { text, marks: Vec::new(), stack }
    }
}

impl Mark {
    pub fn leading(place: StackFrame, label: String) -> Self {
        Self { place, label, is_primary: false }
    }
}

impl super::Race {
    /// Both accesses, each with the locks that its thread holds.
    pub fn clues(&self) -> [Clue; 2] {
        self.accesses.each_ref().map(|access| {
            let verb = if access.is_write { "writes" } else { "reads" };
            let locks = match &access.locks[..] {
                [] => "no lock".to_owned(),
                locks => names_of(locks),
            };
            let text = format!("{} {verb} it, and holds {locks}", access.thread);
            Clue::at(text, access.stack.clone(), &format!("{verb} here"), &access.locks)
        })
    }
}

pub(crate) fn names_of(locks: &[HeldLock]) -> String {
    enumeration(locks.iter().map(|lock| format!("`{}`", lock.name)))
}

/// Such as `a, b and c`. Of many items, the last are only counted.
pub(crate) fn enumeration(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 5;
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > MOST {
        let others = items.split_off(MOST - 2).len();
        items.push(format!("{others} more"));
    }
    match items.split_last() {
        Some((last, first)) if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}
