//! Tries something out in the middle of a frozen heap's log, at a cost that follows that log.

use super::{Heap, Mark, Saved, Slot, flags};
use crate::value::Ref;

/// The log from before a trial.
pub struct Trial {
    mark: Mark,
    allocated: Vec<Ref>,
    saved: Vec<Saved>,
    saved_words: Vec<u32>,
    touched: Vec<Ref>,
}

impl Heap {
    /// `None` unless the heap is frozen. No garbage may be collected before [`Heap::end_trial`].
    pub fn begin_trial(&mut self) -> Option<Trial> {
        use std::mem::take;
        let trial = Trial {
            mark: self.mark?,
            allocated: take(&mut self.allocated),
            saved: take(&mut self.saved),
            saved_words: take(&mut self.saved_words),
            touched: take(&mut self.touched),
        };
        trial.written().for_each(|object| self.slots[object.index()].flags |= flags::CLEAN);
        self.set_mark();
        Some(trial)
    }

    /// Takes back all that has happened since the trial began. New constants stay.
    pub fn end_trial(&mut self, trial: Trial) {
        let (made, touched) = (self.allocated.clone(), self.take_touched());
        self.undo();
        made.into_iter().for_each(|object| self.slots[object.index()] = Slot::default());
        touched.into_iter().for_each(|object| self.track(object));
        trial.written().for_each(|object| self.slots[object.index()].flags &= !flags::CLEAN);
        self.mark = Some(trial.mark);
        Trial {
            mark: _,
            allocated: self.allocated,
            saved: self.saved,
            saved_words: self.saved_words,
            touched: self.touched,
        } = trial;
    }
}

impl Trial {
    fn written(&self) -> impl Iterator<Item = Ref> {
        self.saved.iter().map(|saved| saved.object).chain(self.allocated.iter().copied())
    }
}
