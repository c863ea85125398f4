//! The writes to one variable that some thread may still read.
//!
//! Their order in memory is only as fixed as the accesses so far have made it, as in the
//! *writes-before* relation of Lahav and Vafeiadis (ICALP 2015). So two writes that nothing orders
//! can turn out either way, whichever ran first.

use super::view::{Slot, Slots, View};
use crate::step::Variable;

/// A history keeps so many writes, or a loop that writes would have endlessly many states.
pub const MAX_WRITES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct History {
    pub variable: Variable,
    /// In bytes.
    pub size: u32,
    pub holds_references: bool,
    /// Each comes after those that are [`Write::earlier`]. Memory holds the last.
    pub writes: Vec<Write>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Write {
    pub value: u64,
    pub slot: Slot,
    pub earlier: Slots,
    /// What a read that acquires comes to know.
    pub carried: View,
    /// Every thread knew of it when the history began.
    pub is_first: bool,
    /// The next write is an update that has read this one, so nothing can come between them.
    pub is_updated: bool,
    pub may_be_overtaken: bool,
    /// It is no release, so it carries what its thread knew at its last release fence.
    pub is_fenced: bool,
}

impl Write {
    /// What a thread knows from having made this write, or seen it.
    pub fn seen(&self) -> View {
        View {
            known: Slots::from_iter([self.slot]),
            hidden: self.earlier.clone(),
            ..View::default()
        }
    }

    /// For one that may be overtaken.
    pub fn is_volatile(&self) -> bool {
        self.carried.before.contains(self.slot)
    }
}

impl History {
    pub fn latest(&self) -> &Write {
        self.writes.last().expect("a history has a write")
    }

    pub fn slots(&self) -> Slots {
        self.writes.iter().map(|it| it.slot).collect()
    }

    pub fn position(&self, slot: Slot) -> usize {
        self.writes.iter().position(|it| it.slot == slot).expect("the write is in this history")
    }

    /// Adds a write at the end, or an update right after the write at `source` that it has read.
    pub fn insert(&mut self, mut write: Write, source: Option<usize>) {
        if let Some(source) = source.map(|it| &mut self.writes[it]) {
            source.is_updated = true;
            write.earlier.insert(source.slot);
        }
        self.writes.insert(source.map_or(self.writes.len(), |it| it + 1), write);
    }

    /// The writes that come before whatever is done with this view.
    pub fn past(&self, view: &View) -> Slots {
        let past = self.writes.iter().filter(|it| it.is_first || view.is_past(it.slot));
        past.map(|it| it.slot).collect()
    }

    /// Whether a view knows of the write at a position, and of all others that have its value.
    pub fn is_surely_known(&self, position: usize, view: &View) -> bool {
        let mut alike = self.writes.iter().filter(|it| it.value == self.writes[position].value);
        alike.all(|it| it.is_first || view.is_past(it.slot))
    }

    /// Adds to a view all that follows from what it knows.
    pub fn complete(&self, view: &mut View) {
        for write in &self.writes {
            if view.is_past(write.slot) {
                view.hidden.join(&write.earlier);
            }
        }
    }

    /// Puts writes before the one at a position. Says whether that is news.
    pub fn order(&mut self, mut earlier: Slots, position: usize) -> bool {
        earlier.remove(self.writes[position].slot);
        if !self.writes[position].earlier.join(&earlier) {
            return false;
        }
        self.close();
        let head = (0..position).rev().take_while(|&it| self.writes[it].is_updated).last();
        let head = head.unwrap_or(position);
        let Write { slot, earlier, .. } = self.writes[head].clone();
        if self.writes[head..].iter().any(|it| earlier.contains(it.slot)) {
            self.writes.sort_by_key(|it| it.slot == slot || it.earlier.contains(slot));
        }
        true
    }

    /// Makes the order transitive, and keeps each update next to the write that it has read.
    pub fn close(&mut self) {
        let count = self.writes.len();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (one, other) in (0..count).flat_map(|one| (0..count).map(move |it| (one, it))) {
                let Ok([one_write, other_write]) = self.writes.get_disjoint_mut([one, other])
                else {
                    continue;
                };
                if !other_write.earlier.contains(one_write.slot) {
                    continue;
                }
                has_grown |= other_write.earlier.join(&one_write.earlier);
                if one_write.is_updated && other == one + 1 {
                    let mut before_both = other_write.earlier.clone();
                    before_both.remove(one_write.slot);
                    has_grown |= one_write.earlier.join(&before_both);
                } else if one_write.is_updated {
                    let update = Slots::from_iter([self.writes[one + 1].slot]);
                    has_grown |= self.writes[other].earlier.join(&update);
                }
            }
        }
    }

    /// Forgets a write if there are too many, and says so. The first stays if it can, since a plain
    /// read may see it for ever, and so does one of each value.
    pub fn shorten(&mut self) -> bool {
        if self.writes.len() <= MAX_WRITES {
            return false;
        }
        let writes = &self.writes;
        let may_go =
            (1..writes.len() - 1).filter(|&it| writes[it].is_updated || !writes[it - 1].is_updated);
        let comes_again =
            |&it: &usize| writes[it + 1..].iter().any(|w| w.value == writes[it].value);
        // A view that knows a write hides those before it, so one that follows must stay.
        let is_followed = |&it: &usize| writes.iter().any(|w| w.earlier.contains(writes[it].slot));
        let position = may_go.min_by_key(|it| (!is_followed(it), !comes_again(it))).unwrap_or(0);
        self.writes.remove(position);
        true
    }
}
