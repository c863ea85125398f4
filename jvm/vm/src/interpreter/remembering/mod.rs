//! Remembers private computations, so that a thread which comes to one again skips it.
//!
//! A *stretch* is a run of ops of which the runtime hears nothing. It is a function of the
//! registers and words that it reads. Where all of those are the same again, up to addresses, its
//! effect is copied in. That leaves the VM as the ops would, with the same counts of ticks and
//! instructions, but for dead registers, addresses and the form of the garbage. A stretch never
//! goes past the thread's last tick, so whoever drives the VM sees the same suspensions.

mod credit;
mod effect;
mod inputs;
mod log;
mod numbering;
mod ops;
mod reach;
mod recording;
mod sightings;
mod table;

use credit::Credit;
use effect::Effect;
use log::Log;
pub use reach::{Reach, Touches};
use sightings::Sightings;
use table::{Found, Room, Stretch, Table, Vacancy};

use crate::context::Context;
use crate::trap::{Outcome, Suspension};
use crate::vm::Vm;

/// Whether a VM remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Remembering {
    #[default]
    Never,
    WhereItPays,
    /// Even a few ops, whatever that costs. This is for testing.
    Always,
}

/// What one VM remembers. It holds for any VM of the program whose runtime has heard the same.
/// A clone starts with nothing, and shares only the room.
#[derive(Default)]
pub struct Memory {
    mode: Remembering,
    /// One bit for each thread whose ticks ran out when it last ran.
    computing: u64,
    credit: Credit,
    room: Room,
    /// It is taken out while it is used.
    kept: Option<Box<Kept>>,
}

#[derive(Default)]
struct Kept {
    table: Table,
    log: Log,
    sightings: Sightings,
}

/// In ticks.
#[derive(Clone, Copy)]
struct Pace {
    /// Before the first try. Most transitions are shorter, and so pay nothing.
    first_gap: u64,
    /// A shorter stretch is not worth a lookup.
    shortest: u64,
    /// Takes a thread past the op at which a stretch has ended.
    gap_after_stretch: u64,
}

/// How a stretch has ended, whether it has run or been skipped.
#[derive(Clone, Copy)]
struct Ending {
    /// Its last op has ticked.
    is_at_tick: bool,
    /// See [`Vm::cut_ticks_short`].
    is_cut: bool,
    is_kept: bool,
}

impl Memory {
    pub fn new(mode: Remembering) -> Self {
        Self { mode, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        self.kept.as_ref().map_or(0, |it| it.table.bytes() + it.log.bytes())
    }
}

impl Context<'_> {
    /// Does what [`Context::interpret`] does.
    #[inline]
    pub(super) fn interpret_remembering(&mut self, ticks: u64) -> Suspension {
        let Some(pace) = self.memory.mode.pace().filter(|it| ticks > it.shortest) else {
            return self.interpret(ticks);
        };
        let (thread, end) =
            (1 << (self.running.thread % 64), self.running.ticks.saturating_add(ticks));
        let gap = if self.memory.computing & thread == 0 { pace.first_gap } else { 0 };
        let suspension = self.run_gap(gap, end).unwrap_or_else(|| self.go_on(pace, end));
        self.vm.memory.computing &= !thread;
        if matches!(suspension, Suspension::Tick) {
            self.vm.memory.computing |= thread;
        }
        suspension
    }

    /// Interprets some of the ticks up to `end`. `None` if the thread is to go on.
    #[inline]
    fn run_gap(&mut self, ticks: u64, end: u64) -> Option<Suspension> {
        if ticks == 0 {
            return None;
        }
        let before = self.running.instructions;
        let suspension = self.interpret(ticks.min(end - self.running.ticks));
        let Vm { running, memory, .. } = self.vm;
        memory.credit.earn(running.instructions - before);
        let has_ticks = running.ticks < end && running.tick_limit != 0;
        (!matches!(suspension, Suspension::Tick) || !has_ticks).then_some(suspension)
    }

    /// The places of the tries depend on little but the ticks, so they recur with the computation.
    #[inline(never)]
    fn go_on(&mut self, pace: Pace, mut end: u64) -> Suspension {
        let mut next_gap = pace.first_gap;
        loop {
            let ending = match self.try_stretch(pace, end) {
                Ok(ending) => ending,
                Err(trap) => match self.handle(trap) {
                    Some(suspension) => return suspension,
                    None => Some(Ending::unkept(self.vm)),
                },
            };
            if let Some(Ending { is_at_tick, is_cut, .. }) = ending {
                if is_at_tick && (is_cut || self.running.ticks == end) {
                    return Suspension::Tick;
                }
                if is_cut {
                    end = self.running.ticks + 1;
                }
            }
            let gap = match ending.filter(|it| it.is_kept) {
                Some(ending) => {
                    next_gap = pace.first_gap;
                    if ending.is_at_tick { 0 } else { pace.gap_after_stretch }
                }
                None => {
                    next_gap = next_gap.saturating_mul(4);
                    next_gap / 4
                }
            };
            if let Some(suspension) = self.run_gap(gap, end) {
                return suspension;
            }
        }
    }

    /// Skips a stretch or records one, if it can. An error is the trap of an op that has run.
    fn try_stretch(&mut self, pace: Pace, end: u64) -> Outcome<Option<Ending>> {
        let (ticks, is_free) = (end - self.running.ticks, self.memory.mode == Remembering::Always);
        if ticks < pace.shortest || !(is_free || self.memory.credit.may_look_up()) {
            return Ok(None);
        }
        let Some(room) = self.room_to_remember() else { return Ok(None) };
        let stack = &mut self.vm.running.stack;
        stack.untouched = stack.untouched.min(stack.frames.len() - 1);
        let mut kept = self.vm.memory.kept.take().unwrap_or_default();
        let ending = match kept.table.find(self, &mut kept.log.numbering, ticks) {
            (Found::Stretch(stretch), work) => self.skip(stretch, &mut kept.log, work).map(Some),
            (Found::Nothing(vacancy), work) => {
                self.vm.memory.credit.spend(work);
                let is_familiar = kept.sightings.add(&self.running.stack);
                let may_record = is_free || self.memory.credit.may_record(ticks, is_familiar);
                let has_room = kept.table.make_room(&self.memory.room, room, ticks);
                match vacancy.filter(|it| may_record && has_room && kept.table.wants(it, is_free)) {
                    Some(vacancy) => self.keep_next(&mut kept, vacancy, pace, end).map(Some),
                    None => Ok(None),
                }
            }
        };
        kept.log.numbering.clear();
        self.vm.memory.kept = Some(kept);
        ending
    }

    fn skip(&mut self, stretch: &mut Stretch, log: &mut Log, work: u64) -> Outcome<Ending> {
        let Effect { ending, instructions, .. } = stretch.effect;
        self.runtime.allocate(self.vm, stretch.effect.allocated_words())?;
        stretch.effect.apply(self.vm, &mut log.numbering);
        let is_first = !std::mem::replace(&mut stretch.is_reused, true);
        self.vm.memory.credit.save(instructions, work + stretch.effect.work(), is_first);
        self.runtime.skipped(instructions);
        Ok(ending)
    }

    fn keep_next(
        &mut self,
        Kept { table, log, .. }: &mut Kept,
        vacancy: Vacancy,
        pace: Pace,
        end: u64,
    ) -> Outcome<Ending> {
        let before = self.running.instructions;
        self.running.tick_limit = end;
        let mut recorded = recording::record(self, log, pace.shortest);
        let instructions = self.running.instructions - before;
        self.vm.memory.credit.pay_for_recording(instructions);
        let stretch = recorded.as_mut().ok().and_then(|it| it.1.take());
        let stretch = stretch.filter(|_| self.room_to_remember().is_some());
        let is_kept = stretch.is_some();
        table.fill(vacancy, stretch, &self.memory.room);
        recorded.map(|(ending, _)| Ending { is_kept, ..ending })
    }

    /// `None` while the dispatch loop tells the runtime more than a recording allows for.
    fn room_to_remember(&self) -> Option<usize> {
        use std::sync::atomic::Ordering::Relaxed;
        let is_plain = !self.running.watched_reads.all
            && !self.program.has_followed_calls.load(Relaxed)
            && !self.program.has_versions.load(Relaxed);
        is_plain.then(|| self.runtime.room_to_remember(self.vm))?
    }
}

impl Remembering {
    #[inline]
    fn pace(self) -> Option<Pace> {
        match self {
            Self::Never => None,
            Self::WhereItPays => Some(Pace { first_gap: 256, shortest: 64, gap_after_stretch: 16 }),
            Self::Always => Some(Pace { first_gap: 1, shortest: 1, gap_after_stretch: 1 }),
        }
    }
}

impl Ending {
    /// For a thread that has stopped between two ticks.
    fn unkept(vm: &Vm) -> Self {
        Self { is_at_tick: false, is_cut: vm.running.tick_limit == 0, is_kept: false }
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self { mode: self.mode, room: self.room.clone(), ..Self::default() }
    }
}
