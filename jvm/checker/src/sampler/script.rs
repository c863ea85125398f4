//! What a sampled execution has done, in a form that can be changed and run again.

use execution::Start;
use mc_core::Task;
use mc_core::shrink::script::Stretch;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Who moves when the clock does so on its own.
pub(super) const CLOCK: Task = Task::MAX;

/// What is special about the first transition of a stretch.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Note {
    pub start: Start,
    /// It ends a wait before it would end by itself.
    pub is_early: bool,
    pub picks: SmallVec<[u16; 2]>,
    /// It reads the clock or runs out of ticks, so a trace needs a step for it alone.
    pub is_apart: bool,
}

#[derive(Clone, Default)]
pub(super) struct Script {
    pub stretches: Vec<Stretch>,
    /// These outlast the stretches, so that all runs of a script number them alike.
    notes: Vec<Note>,
    numbers: FxHashMap<Note, u32>,
    is_last_apart: bool,
}

impl Script {
    /// `is_open` if the task cannot go on.
    #[inline]
    pub fn add(&mut self, task: Task, note: Note, is_open: bool) {
        let was_apart = std::mem::replace(&mut self.is_last_apart, note.is_apart);
        let is_plain = note.start.is_run() && note.picks.is_empty() && !note.is_apart;
        match self.stretches.last_mut() {
            Some(last) if is_plain && last.task == task && !last.is_open && !was_apart => {
                (last.steps, last.is_open) = (last.steps + 1, is_open);
            }
            _ => {
                let note = if is_plain { 0 } else { self.number(note) };
                self.stretches.push(Stretch { task, steps: 1, note, is_open });
            }
        }
    }

    pub fn note(&self, stretch: Stretch) -> Note {
        stretch.note.checked_sub(1).map_or_else(Note::default, |it| self.notes[it as usize].clone())
    }

    /// For a script of which nothing more is wanted.
    pub fn clear(&mut self) {
        self.stretches.clear();
        self.notes.clear();
        self.numbers.clear();
    }

    pub fn memory(&self) -> usize {
        self.stretches.capacity() * size_of::<Stretch>()
            + self.notes.capacity() * 3 * size_of::<Note>()
    }

    fn number(&mut self, note: Note) -> u32 {
        *self.numbers.entry(note).or_insert_with_key(|note| {
            self.notes.push(note.clone());
            self.notes.len() as u32
        })
    }
}
