//! A value that changes from step to step.

use serde::ser::{Serialize, SerializeSeq, Serializer};

/// Only the changes are stored. Before the first, the value is the default. A write counts as a
/// change even if it stores the value that was there.
#[derive(Clone, Debug, Default)]
pub struct History<T> {
    initial: T,
    changes: Vec<(u32, T)>,
}

impl<T: PartialEq> History<T> {
    pub fn at(&self, step: usize) -> &T {
        self.up_to(step).last().map_or(&self.initial, |change| &change.1)
    }

    /// The last step up to this one at which it has a new value.
    pub fn last_change(&self, step: usize) -> Option<usize> {
        self.up_to(step).last().map(|change| change.0 as usize)
    }

    pub fn changes_at(&self, step: usize) -> bool {
        self.last_change(step) == Some(step)
    }

    /// Each new value, with the first step that has it.
    pub fn changes(&self) -> impl DoubleEndedIterator<Item = (usize, &T)> {
        self.changes.iter().map(|(step, value)| (*step as usize, value))
    }

    /// Gives it a value from `step` on.
    pub(super) fn set(&mut self, step: u32, value: T) {
        while self.changes.last().is_some_and(|change| change.0 >= step) {
            self.changes.pop();
        }
        if *self.changes.last().map_or(&self.initial, |change| &change.1) != value {
            // Most never change again, and there may be millions.
            if self.changes.is_empty() {
                self.changes.reserve_exact(1);
            }
            self.changes.push((step, value));
        }
    }

    /// Notes that the value which it has at `step`, the latest, has just been written.
    pub(super) fn mark_written(&mut self, step: u32)
    where
        T: Clone,
    {
        if !self.changes_at(step as usize) {
            self.changes.push((step, self.at(step as usize).clone()));
        }
    }

    fn up_to(&self, step: usize) -> &[(u32, T)] {
        &self.changes[..self.changes.partition_point(|change| change.0 as usize <= step)]
    }
}

/// One flat list of steps and values in turn.
impl<T: Serialize> Serialize for History<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(2 * self.changes.len()))?;
        for (step, value) in &self.changes {
            list.serialize_element(step)?;
            list.serialize_element(value)?;
        }
        list.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_holds_until_the_next_change() {
        let mut history = History::default();
        [(2, 7), (3, 7), (5, 8)].into_iter().for_each(|(step, value)| history.set(step, value));
        assert_eq!([0, 1, 2, 3, 4, 5, 6].map(|step| *history.at(step)), [0, 0, 7, 7, 7, 8, 8]);
        assert_eq!([1, 4, 5].map(|step| history.last_change(step)), [None, Some(2), Some(5)]);
    }

    #[test]
    fn a_write_of_the_same_value_is_a_change() {
        let mut history = History::default();
        history.set(1, 7);
        [1, 3, 3].into_iter().for_each(|step| history.mark_written(step));
        assert_eq!(Vec::from_iter(history.changes()), [(1, &7), (3, &7)]);
    }

    #[test]
    fn a_change_that_is_undone_within_its_step_leaves_no_mark() {
        let mut history = History::default();
        [(1, 7), (2, 8), (2, 7)].into_iter().for_each(|(step, value)| history.set(step, value));
        assert_eq!(Vec::from_iter(history.changes()), [(1, &7)]);
    }
}
