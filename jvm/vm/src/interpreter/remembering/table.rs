//! Finds the stretch that fits among those that begin at one op.
//!
//! They form a tree, in which a stretch lies under the first input by which it has differed from
//! its parent. That only guides: each stretch on the way is compared in full.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use classfile::code::Pc;
use rustc_hash::FxHashMap;

use super::effect::Effect;
use super::inputs::{Difference, Input, Inputs};
use super::numbering::Numbering;
use crate::context::Context;

/// The most stretches that one lookup compares.
const MAX_DEPTH: usize = 32;
/// An op may have so many stretches that have not come back. With each further one, more of its
/// chances are passed up.
const UNPROVEN: u32 = 16;
/// What a recording that has come to nothing counts as.
const FAILURE: u32 = 8;
/// A full table is reviewed after it has missed so many times the ticks that it holds.
const MISSES_PER_REVIEW: u64 = 8;
/// What the maps and the allocator take for a stretch.
const OVERHEAD: usize = 2 * size_of::<Stretch>() + 256;

pub(super) struct Stretch {
    pub inputs: Inputs,
    pub effect: Effect,
    pub is_reused: bool,
}

#[derive(Default)]
pub(super) struct Table {
    sites: FxHashMap<SiteKey, Site>,
    children: FxHashMap<(usize, Difference), usize>,
    /// Each with whether it has been found since the last review.
    stretches: Vec<(Stretch, bool)>,
    share: Share,
    held_ticks: u64,
    missed_ticks: u64,
}

/// The bytes that the tables of a VM and all its clones take.
#[derive(Clone, Default)]
pub(super) struct Room(Arc<AtomicUsize>);

/// One table's part of those.
#[derive(Default)]
struct Share {
    room: Room,
    bytes: usize,
}

/// A method's id and an op.
type SiteKey = (u32, Pc);

#[derive(Default)]
struct Site {
    root: Option<usize>,
    unproven: u32,
    /// The misses that are to pass before the next recording.
    wait: u32,
}

pub(super) enum Found<'a> {
    Stretch(&'a mut Stretch),
    /// With the place for a stretch that begins now, if there is one.
    Nothing(Option<Vacancy>),
}

pub(super) struct Vacancy {
    site: SiteKey,
    parent: Option<(usize, Difference)>,
}

impl Table {
    /// For a thread that has so many ticks left. It also gives the work of the lookup.
    pub fn find(
        &mut self,
        cx: &Context,
        numbering: &mut Numbering,
        ticks: u64,
    ) -> (Found<'_>, u64) {
        let key = (cx.top().body.method.id, cx.top().pc);
        let (mut site, mut parent, mut work) = (self.sites.get_mut(&key), None, 0);
        let mut next = site.as_ref().and_then(|it| it.root);
        for _ in 0..MAX_DEPTH {
            let Some(index) = next else {
                return (Found::Nothing(Some(Vacancy { site: key, parent })), work);
            };
            let Stretch { inputs, effect, is_reused } = &self.stretches[index].0;
            work += 16;
            let difference = match inputs.compare(cx, numbering, &mut work) {
                Err(difference) => difference,
                Ok(()) if !effect.fits(cx, ticks) => {
                    Difference { input: Input::Room, found: ticks }
                }
                Ok(()) => {
                    if let Some(site) = site.take().filter(|_| !is_reused) {
                        (site.unproven, site.wait) = (site.unproven.saturating_sub(4), 0);
                    }
                    self.stretches[index].1 = true;
                    return (Found::Stretch(&mut self.stretches[index].0), work);
                }
            };
            parent = Some((index, difference));
            next = self.children.get(&(index, difference)).copied();
        }
        (Found::Nothing(None), work)
    }

    /// Says after a miss whether all tables take less than `limit`. If they do not, and most of this
    /// one has long been of no use, it is emptied for the next time.
    pub fn make_room(&mut self, room: &Room, limit: usize, ticks: u64) -> bool {
        if room.0.load(Relaxed) < limit {
            return true;
        }
        self.missed_ticks += ticks;
        if self.missed_ticks > MISSES_PER_REVIEW * self.held_ticks {
            self.missed_ticks = 0;
            let found = self.stretches.iter_mut().map(|it| usize::from(std::mem::take(&mut it.1)));
            if 2 * found.sum::<usize>() < self.stretches.len() {
                *self = Self::default();
            }
        }
        false
    }

    /// Whether it is the turn of this op to be recorded.
    pub fn wants(&mut self, vacancy: &Vacancy, is_free: bool) -> bool {
        let Some(site) = self.sites.get_mut(&vacancy.site) else { return true };
        let is_due = site.wait == 0;
        site.wait = site.wait.saturating_sub(1);
        is_due || is_free
    }

    /// `None` for a recording that has come to nothing.
    pub fn fill(&mut self, vacancy: Vacancy, stretch: Option<Stretch>, room: &Room) {
        let site = self.sites.entry(vacancy.site).or_default();
        site.unproven = site.unproven.saturating_add(if stretch.is_some() { 1 } else { FAILURE });
        site.wait = site.unproven.saturating_sub(UNPROVEN);
        let Some(stretch) = stretch else { return };
        match vacancy.parent {
            Some(parent) => _ = self.children.insert(parent, self.stretches.len()),
            None => site.root = Some(self.stretches.len()),
        }
        let bytes = stretch.inputs.bytes() + stretch.effect.bytes() + OVERHEAD;
        room.0.fetch_add(bytes, Relaxed);
        self.share.room.clone_from(room);
        self.share.bytes += bytes;
        self.held_ticks += stretch.effect.ticks;
        self.stretches.push((stretch, false));
    }

    pub fn bytes(&self) -> usize {
        self.share.bytes + self.sites.capacity() * size_of::<(SiteKey, Site)>()
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.room.0.fetch_sub(self.bytes, Relaxed);
    }
}
