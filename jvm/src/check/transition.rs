//! Runs one turn of one thread.

use smallvec::SmallVec;

use crate::interpreter::Suspension;
use crate::schedule::Start;
use crate::state::{Parts, Store};
use crate::{Vm, Wakeup};

/// One way to leave a state.
#[derive(Clone, Debug, Default)]
pub struct Move {
    pub(super) thread: u16,
    pub(super) start: Start,
    pub(super) picks: SmallVec<[u16; 2]>,
}

/// A turn ends after this many ticks, so that a thread which computes for ever hides no other.
pub(super) const MAX_TURN_TICKS: u64 = 1 << 22;

/// It also ends after allocating this many words, since only a stored state drops garbage.
const MAX_TURN_WORDS: usize = 1 << 26;

/// The most ticks between two looks at the memory that a turn takes.
const TICKS_PER_LOOK: u64 = 1 << 12;

/// The ticks after which a turn is first suspected of looping.
const FIRST_LOOP_CHECK: u64 = 1 << 9;

impl Move {
    pub(super) fn new(thread: usize, start: Start) -> Self {
        Self { thread: thread as u16, start, picks: SmallVec::new() }
    }

    /// Whether the thread moves by itself, not through the clock or a wake-up for no reason.
    pub(super) fn is_plain_run(&self) -> bool {
        self.start == Start::Run
    }

    /// Becomes the move with the next answers to the data choices that it has just made, if any.
    pub(super) fn advance_picks(&mut self, vm: &Vm) -> bool {
        let made = &vm.turn.picks[..vm.turn.picks_made];
        let Some(last_open) = made.iter().rposition(|&(pick, count)| pick + 1 < count) else {
            return false;
        };
        self.picks = made[..=last_open].iter().map(|made| made.0).collect();
        self.picks[last_open] += 1;
        true
    }
}

impl Vm {
    /// Moves the clock as the move says, and prepares its thread's turn. Says whether there is one.
    pub(super) fn begin_move(&mut self, chosen: &Move) -> bool {
        let thread = usize::from(chosen.thread);
        let wakeup = match chosen.start {
            Start::Run => None,
            Start::Spurious => Some(Wakeup::Spurious),
            Start::Expire | Start::Overtake => {
                let nanos = self.threads[thread].status.timer.remaining().unwrap_or(0);
                if chosen.start == Start::Overtake {
                    self.clock.overtaken += nanos;
                }
                // A thread that is already due wakes without the clock, and no other expires.
                if self.threads[thread].status.timer != crate::thread::Timer::Due {
                    self.advance_clock(nanos, chosen.start == Start::Expire);
                }
                self.clock.spun = 0;
                Some(Wakeup::TimedOut)
            }
            Start::Spin => {
                self.advance_clock_for_spinning();
                self.turn.picks_made = 0;
                return false;
            }
        };
        self.begin_turn(thread, wakeup);
        self.turn.picks.extend(chosen.picks.iter().map(|&pick| (pick, 0)));
        true
    }
}

/// Runs a thread whose turn has begun until it pauses, or is seen to loop.
pub(super) fn run_turn(vm: &mut Vm, store: &mut Store, thread: usize) -> Suspension {
    let (start, mut next_check) = (vm.ticks, FIRST_LOOP_CHECK);
    loop {
        let ticks = next_check.saturating_sub(vm.ticks - start).min(TICKS_PER_LOOK);
        match vm.resume(thread, ticks) {
            Suspension::Tick => {}
            other => return other,
        }
        if let Err(stop) = vm.make_room(0) {
            return Suspension::Stopped(Box::new(stop));
        }
        let spent = vm.ticks - start;
        if spent >= MAX_TURN_TICKS || vm.heap.fresh_words() > MAX_TURN_WORDS {
            return Suspension::Tick;
        }
        if spent >= next_check {
            next_check = (next_check * 8).min(MAX_TURN_TICKS);
            match look_for_loop(vm, store, thread, spent / 4) {
                Looping::Yes => return Suspension::Tick,
                Looping::Unknown => {}
                Looping::Left(suspension) => return suspension,
            }
        }
    }
}

pub(super) enum Looping {
    /// The thread has been stopped at a point of the loop that does not depend on where it entered.
    Yes,
    Unknown,
    Left(Suspension),
}

/// Runs a thread tick by tick, for about `work` ticks' worth of time, to see if a state repeats.
pub(super) fn look_for_loop(vm: &mut Vm, store: &mut Store, thread: usize, work: u64) -> Looping {
    const COST_OF_ENCODING: u64 = 16;
    if vm.heap.fresh_words() as u64 > 64 * work {
        return Looping::Unknown;
    }
    let mut seen = rustc_hash::FxHashMap::<Parts, usize>::default();
    let limit = store.work + work;
    let mut ticks_to_go = None;
    loop {
        match &mut ticks_to_go {
            Some(0) => return Looping::Yes,
            Some(ticks) => *ticks -= 1,
            None if store.work >= limit => return Looping::Unknown,
            None => {
                store.work += COST_OF_ENCODING;
                let (parts, count) = (store.encode(vm), seen.len());
                if let Some(&entry) = seen.get(&parts) {
                    let on_loop = seen.iter().filter(|&(_, &position)| position >= entry);
                    ticks_to_go = on_loop.min().map(|(_, least)| least - entry);
                    continue;
                }
                seen.insert(parts, count);
            }
        }
        match vm.resume(thread, 1) {
            Suspension::Tick => {}
            other => return Looping::Left(other),
        }
    }
}
