//! The parent of each state in one sweep: four bytes, or little more than one breadth first.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize};

use bytemuck::Zeroable;

use crate::store::Column;

// An entry is one of these, or `FIRST_PARENT` plus the id of a parent.
pub(super) const UNSEEN: u32 = 0;
pub(super) const CUT_OFF: u32 = 1;
pub(super) const FIRST_PARENT: u32 = 2;

/// A short entry that is neither unseen nor cut off says that the parent is in the wide column, or
/// is `FIRST_NEAR` plus its distance from the base of its group.
const FAR: u8 = 2;
const FIRST_NEAR: u8 = 3;
const GROUP: u32 = 64;

const PAGE_BYTES: usize = 4096;

/// An entry for each state. Several workers may share them.
#[derive(Default)]
pub(super) struct Parents {
    wide: Counted<AtomicU32>,
    short: Option<Short>,
}

/// Breadth first, states with neighbouring ids have neighbouring parents.
#[derive(Default)]
struct Short {
    entries: Counted<AtomicU8>,
    /// For each group of states, the first entry with a parent that any was given.
    bases: Counted<AtomicU32>,
}

impl Parents {
    /// With these, a state keeps the first parent that it gets.
    pub fn breadth_first() -> Self {
        Self { wide: Counted::default(), short: Some(Short::default()) }
    }

    pub fn get(&self, state: u32) -> u32 {
        let wide = |it: &Counted<AtomicU32>, index| it.get(index).map_or(0, |it| it.load(SeqCst));
        let Some(Short { entries, bases }) = &self.short else { return wide(&self.wide, state) };
        match entries.get(state).map_or(0, |it| it.load(SeqCst)) {
            entry @ ..FAR => entry.into(),
            FAR => wide(&self.wide, state),
            near => wide(bases, state / GROUP) + u32::from(near - FIRST_NEAR),
        }
    }

    /// Replaces an entry that is at most `highest`. Returns the old one, with `FIRST_PARENT` for
    /// any parent.
    #[inline]
    pub fn raise(&self, state: u32, new: u32, highest: u32) -> u32 {
        let old = match &self.short {
            None => {
                let replace = |old| (old <= highest).then_some(new);
                self.wide.at(state).fetch_update(SeqCst, SeqCst, replace).unwrap_or_else(|it| it)
            }
            Some(short) => {
                let replace = |old| {
                    (u32::from(old) <= highest.min(CUT_OFF))
                        .then(|| self.shorten(short, state, new))
                };
                let old = short.entries.at(state).fetch_update(SeqCst, SeqCst, replace);
                old.unwrap_or_else(|it| it).into()
            }
        };
        old.min(FIRST_PARENT)
    }

    pub fn memory(&self) -> usize {
        let short = self.short.as_ref().map_or(0, |it| it.entries.memory() + it.bases.memory());
        self.wide.memory() + short
    }

    /// Of two workers that race with far parents, the one that loses the short entry may have
    /// written the wide one. Its parent is as good.
    #[inline]
    fn shorten(&self, short: &Short, state: u32, entry: u32) -> u8 {
        let set_once = |cell: &AtomicU32| match cell.load(SeqCst) {
            UNSEEN => cell.compare_exchange(UNSEEN, entry, SeqCst, SeqCst).err().unwrap_or(entry),
            earlier => earlier,
        };
        if entry < FIRST_PARENT {
            return entry as u8;
        }
        let distance = entry.checked_sub(set_once(short.bases.at(state / GROUP)));
        let near = distance.and_then(|it| u8::try_from(it).ok()?.checked_add(FIRST_NEAR));
        near.unwrap_or_else(|| {
            set_once(self.wide.at(state));
            FAR
        })
    }
}

/// A column that counts its pages, since a sweep that shares its model meets only some runs of ids.
struct Counted<T> {
    items: Column<T>,
    is_page_used: Column<AtomicBool>,
    pages: AtomicUsize,
}

impl<T: Zeroable + Sync> Default for Counted<T> {
    fn default() -> Self {
        Self { items: Column::sparse(), is_page_used: Column::sparse(), pages: 0.into() }
    }
}

impl<T: Zeroable + Sync> Counted<T> {
    fn get(&self, index: u32) -> Option<&T> {
        self.items.get(index)
    }

    #[inline]
    fn at(&self, index: u32) -> &T {
        let is_used = self.is_page_used.at(index / (PAGE_BYTES / size_of::<T>()) as u32);
        if !is_used.load(Relaxed) && !is_used.swap(true, Relaxed) {
            self.pages.fetch_add(1, Relaxed);
        }
        self.items.at(index)
    }

    fn memory(&self) -> usize {
        self.pages.load(Relaxed) * PAGE_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_entries_say_what_wide_ones_do() {
        let (mut rng, both) =
            (fastrand::Rng::with_seed(1), [Parents::default(), Parents::breadth_first()]);
        for _ in 0..20_000 {
            let state = rng.u32(..10_000);
            let (new, highest) = match rng.u32(..8) {
                0 => (CUT_OFF, UNSEEN),
                1 => (rng.u32(FIRST_PARENT..), CUT_OFF),
                _ => (FIRST_PARENT + state + rng.u32(..400), CUT_OFF),
            };
            assert_eq!(both[0].raise(state, new, highest), both[1].raise(state, new, highest));
        }
        assert!((0..10_000).all(|state| both[0].get(state) == both[1].get(state)));
    }

    #[test]
    fn neighbouring_parents_take_little_more_than_a_byte() {
        let parents = Parents::breadth_first();
        (0..1 << 17).for_each(|it| _ = parents.raise(it, FIRST_PARENT + it * 3 / 4, CUT_OFF));
        assert!(parents.memory() < (1 << 17) * 9 / 8);
    }
}
