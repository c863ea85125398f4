//! What the rules tell a driver that runs one execution forward, and stores no state.
//!
//! Such a driver cannot try every thread at every step, so it needs to know what each is about to
//! do, and whose wait a transition may have ended. None of this decides what is possible.

use fastrand::Rng;
use vm::{Event, Lock, Ref, Vm, Woken};
use weak_memory::Clocks;

use crate::races::{RaceFinder, SharedAccess};

/// While an execution has this, a transition is one operation whose order matters, and all that
/// follows up to the next.
#[derive(Clone, Default)]
pub struct Sampling {
    /// Those since the driver last took them.
    pub signals: Vec<Signal>,
    /// What the running thread has paused before.
    pub pending: Pending,
    pub has_yielded: bool,
    /// It answers the data choices that a move leaves open.
    pub dice: Option<Rng>,
    /// How many choices for or against a perturbation the dice have answered.
    pub rare_draws: usize,
    pub race_finder: Option<Box<RaceFinder>>,
    /// These find the races that are never both about to run.
    pub clocks: Option<Box<Clocks>>,
    /// How stale this execution's reads are, once that has been drawn.
    pub staleness: Option<Staleness>,
    /// The threads whose last moves have used up their ticks, each with how many in a row.
    pub long_moves: Vec<(usize, u32)>,
}

#[derive(Clone, Copy)]
pub struct Staleness {
    /// One read in so many sees any write that it may.
    odds: usize,
    /// The other plain reads go on seeing what they have seen, as if a compiler had hoisted them.
    is_hoisting: bool,
}

/// Something that may let another thread move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    /// By its number.
    Started(usize),
    Notified(usize),
    Ended(Ref),
    MonitorFreed(Ref),
    /// An object has been written, or a library's model has acted on it.
    Changed(Ref),
    /// Some of a condition's waiters have been woken.
    Signalled(Ref),
}

#[derive(Clone, Copy, Default)]
pub enum Pending {
    #[default]
    Unknown,
    Access(SharedAccess),
    /// Taking a lock, or any other operation on a whole object.
    On(Ref),
}

impl Sampling {
    #[inline]
    pub(crate) fn take_long_moves(&mut self, thread: usize) -> u32 {
        let position = self.long_moves.iter().position(|it| it.0 == thread);
        position.map_or(0, |position| self.long_moves.swap_remove(position).1)
    }

    /// Mostly zero, and ever more so, since a perturbation that is spent early cannot come late.
    pub(crate) fn draw_rarely(&mut self, count: usize) -> usize {
        const FIRST_ODDS: usize = 3;
        let Some(dice) = self.dice.as_mut().filter(|_| count > 1) else { return 0 };
        self.rare_draws += 1;
        if dice.usize(..FIRST_ODDS + self.rare_draws) == 0 { dice.usize(1..count) } else { 0 }
    }

    /// Which of so many writes a read sees. The first is the latest, and a plain read has a `lasting` one.
    pub(crate) fn draw_write(&mut self, count: usize, lasting: Option<usize>) -> usize {
        const ODDS: [usize; 4] = [1, 3, 16, 256];
        let Some(dice) = &mut self.dice else { return 0 };
        let draw = || Staleness { odds: ODDS[dice.usize(..ODDS.len())], is_hoisting: dice.bool() };
        let Staleness { odds, is_hoisting } = *self.staleness.get_or_insert_with(draw);
        // A hoisted read that is given ever more chances would never show a hang.
        self.rare_draws += usize::from(is_hoisting);
        match lasting.filter(|_| is_hoisting) {
            Some(lasting)
                if dice.usize(..odds.saturating_mul(self.rare_draws.saturating_pow(2))) != 0 =>
            {
                lasting
            }
            None if dice.usize(..odds) != 0 => 0,
            _ => dice.usize(..count),
        }
    }

    #[inline]
    pub(crate) fn signal(&mut self, signal: Signal) {
        if self.signals.last() != Some(&signal) {
            self.signals.push(signal);
        }
    }

    #[inline]
    pub(crate) fn observe(&mut self, vm: &Vm, event: &Event<'_>) {
        match *event {
            Event::Start(thread) => self.signal(Signal::Started(thread)),
            Event::End => self.signal(Signal::Ended(vm.current_thread())),
            Event::Release(Lock::Monitor(object)) => self.signal(Signal::MonitorFreed(object)),
            Event::Release(lock) => self.signal(Signal::Changed(lock.object())),
            Event::Signal { woken: Woken::Threads(threads), .. } => {
                self.signals.extend(threads.iter().copied().map(Signal::Notified));
            }
            Event::Signal { object, woken: Woken::Count(1..) } => {
                self.signal(Signal::Signalled(object))
            }
            _ => {}
        }
        if let Some(finder) = &mut self.race_finder {
            finder.observe(vm.running.thread, event);
        }
    }
}
