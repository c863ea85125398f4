//! Runs one transition of one thread.

use state::{Parts, Store};
use vm::frame_flags::ATOMIC;
use vm::{Blocker, Failure, Lapse, State, Stop, Suspension, Timer, Wakeup};

use super::Execution;
use crate::assumptions::Refinement;
use crate::rules::Rules;
use crate::steering::Course;
use crate::transition::{Company, MAX_TRANSITION_TICKS, Move, Stage, Start, Transition};
use crate::waits::Stuck;

/// A transition also ends after allocating this many words, since only a stored state drops garbage.
const MAX_TRANSITION_WORDS: usize = 1 << 26;
/// One that has gone on over so many synchronising operations is taken to count for ever, unless it
/// builds something, and allocates a word for every few.
const MERGED_BY_A_COUNTER: usize = 1 << 15;
const MERGED_FOR_A_WORD: usize = 8;
/// The most ticks between two checks of the time and the memory that a transition takes.
const TICKS_PER_BUDGET_CHECK: u64 = 1 << 12;
/// The ticks after which a transition is first suspected of looping.
const FIRST_LOOP_CHECK: u64 = 1 << 9;

/// The ticks of a sampled transition, and the most of one that is in an atomic region by then.
const SAMPLED_TICKS: u64 = 1 << 14;
const MAX_SAMPLED_REGION_TICKS: u64 = 1 << 18;
/// A thread that has used up its ticks gets more in its next moves, since a remembered computation
/// is compared with all that it touches once for each. After so many, it may be one that never ends.
const COMPUTING_TICKS: u64 = 1 << 17;
const COMPUTING_MOVES: u32 = 32;

impl Execution {
    /// Makes a move. The store serves to tell whether the thread loops.
    #[inline]
    pub fn make_move(&mut self, store: &mut Store, chosen: &Move) -> Suspension {
        if !self.begin_move(chosen) {
            return Suspension::Pause;
        }
        self.finish_move(store, chosen.thread.into())
    }

    /// Runs the thread of a move that has begun.
    #[inline]
    pub(super) fn finish_move(&mut self, store: &mut Store, thread: usize) -> Suspension {
        let suspension = self.run_transition(store, thread);
        if let Some(section) = &self.rules.transition.section {
            self.rules.assumptions.refine(Refinement::OrderedAddition(section.site));
            return Suspension::Stopped(Box::new(Stop::Invalidated));
        }
        suspension
    }

    /// Makes a move of a sampled execution, in which a long computation takes many short ones. The
    /// first move of a thread only takes it up to its first operation.
    #[inline]
    pub fn make_sampled_move(&mut self, chosen: &Move, is_first: bool) -> Suspension {
        if !self.begin_move(chosen) {
            return Suspension::Pause;
        }
        if is_first {
            self.rules.transition.stage = Stage::Committed;
        }
        let (thread, end) =
            (usize::from(chosen.thread), self.vm.running.ticks + MAX_SAMPLED_REGION_TICKS);
        let long_moves = self.rules.sampling.as_mut().map_or(0, |it| it.take_long_moves(thread));
        let is_computing = (1..=COMPUTING_MOVES).contains(&long_moves)
            && !self.vm.state.clock.has_been_read
            && self.vm.next_deadline().is_none();
        let ticks = if is_computing { COMPUTING_TICKS } else { SAMPLED_TICKS };
        loop {
            match self.resume(thread, ticks) {
                Suspension::Tick
                    if self.vm.stack_of(thread).top().flags & ATOMIC != 0
                        && self.vm.running.ticks < end => {}
                Suspension::Tick => {
                    if let Some(sampling) = &mut self.rules.sampling {
                        sampling.long_moves.push((thread, long_moves.saturating_add(1)));
                    }
                    return Suspension::Tick;
                }
                other => return other,
            }
        }
    }

    /// Moves the clock as the move says, and prepares its thread's transition. Says whether there
    /// is one.
    pub fn begin_move(&mut self, chosen: &Move) -> bool {
        let thread = usize::from(chosen.thread);
        let is_past_end = chosen.start == Start::Expire && {
            let idle = self.vm.state.threads[thread].status.timer.remaining().unwrap_or(0);
            self.checking().is_past_end_of_set_up(idle)
        };
        let wakeup = match chosen.start {
            Start::Run => None,
            Start::Spurious => Some(Wakeup::Spurious),
            Start::Expire | Start::Overtake | Start::Stall | Start::Late | Start::Early => {
                self.reach_deadline(thread, chosen.start);
                Some(Wakeup::TimedOut)
            }
            Start::Spin => {
                self.checking().advance_clock_for_spinning();
                self.rules.begin_ordering(&mut self.vm);
                let transition = &mut self.rules.transition;
                (transition.picks_made, transition.is_unsure, transition.is_transient) =
                    (0, false, false);
                return false;
            }
        };
        self.begin_transition(thread, wakeup);
        self.rules.transition.is_past_end = is_past_end;
        self.rules.transition.picks.extend(chosen.picks.iter().map(|&pick| (pick, 0)));
        if let Some(perturbation) = chosen.start.perturbation() {
            self.checking().perturbed(perturbation);
        }
        // Each read of a poll is a place to switch, so that the search sees the loop.
        self.rules.transition.is_polling = chosen.is_polling;
        if chosen.is_polling {
            self.rules.transition.company = Company::Rivals;
        }
        true
    }

    /// Runs a thread as if it woke for no reason and got its monitor at once. That spends nothing.
    pub fn try_out_wakeup(&mut self, store: &mut Store, thread: usize) -> Suspension {
        self.begin_transition(thread, Some(Wakeup::Spurious));
        (self.rules.transition.is_trial, self.rules.transition.company) = (true, Company::Rivals);
        self.run_transition(store, thread)
    }

    /// Moves the clock to a thread's deadline.
    fn reach_deadline(&mut self, thread: usize, start: Start) {
        let timer = self.vm.state.threads[thread].status.timer;
        let nanos = timer.remaining().unwrap_or(0);
        (self.vm.state.clock.spun, self.vm.state.clock.spun_at) = (0, 0);
        match start {
            // A thread that is already due wakes without the clock, and no other expires.
            _ if timer == Timer::Due => {}
            Start::Overtake => {
                self.vm.state.clock.overtaken += nanos;
                self.checking().advance_clock(nanos, Lapse::Overtaking);
            }
            Start::Early => self.checking().advance_clock(nanos, Lapse::Stall),
            Start::Stall | Start::Late => {
                let idle = self.vm.next_deadline().filter(|_| start == Start::Late).unwrap_or(0);
                if idle > 0 {
                    self.checking().advance_clock(idle, Lapse::Plain);
                }
                if self.rules.is_reported() && self.rules.perturbing.needs.stall == 0 {
                    self.rules.perturbing.needs.stalled = self.names_of_runnable(thread);
                }
                self.checking().stall(nanos - idle);
            }
            _ => self.checking().advance_clock(nanos, Lapse::Plain),
        }
    }

    /// The threads but this one that could move.
    fn names_of_runnable(&self, but: usize) -> Vec<String> {
        const TICKS: u64 = 1 << 10;
        let mut copy = self.clone();
        let mut can_move = |thread: usize| {
            self.vm.state.threads[thread].status.timer == Timer::Due
                || !copy.probe(thread, TICKS)
                || copy.rules.transition.has_progressed
        };
        let runnable = self.living_threads().filter(|&it| it != but && can_move(it));
        runnable.map(|thread| self.vm.thread_name(thread)).collect()
    }

    /// Runs a thread for `ticks` calls and backward jumps, or to the end of the atomic block that it
    /// is in by then. A budget that is enforced may stop it.
    #[inline]
    pub fn resume(&mut self, thread: usize, ticks: u64) -> Suspension {
        if self.rules.transition.is_mounting
            && let Some(suspension) = self.mount(thread)
        {
            return suspension;
        }
        match self.context().resume(thread, ticks) {
            Suspension::Tick if self.rules.transition.atomic_depth > 0 => {
                self.finish_atomic(thread)
            }
            Suspension::Tick => match self.rules.budget.heed(&self.vm.state.heap) {
                Ok(()) => Suspension::Tick,
                Err(failure) => Suspension::Stopped(Box::new(Stop::Error(failure))),
            },
            other => other,
        }
    }

    /// Resumes a thread until it has had all of its ticks, which a large allocation would cut short.
    pub fn run_for(&mut self, thread: usize, ticks: u64) -> Suspension {
        /// An observer can begin or cease to follow ops only when a thread resumes.
        const SLICE: u64 = 1 << 10;
        let end = self.vm.running.ticks.saturating_add(ticks);
        loop {
            match self.resume(thread, (end - self.vm.running.ticks).min(SLICE)) {
                Suspension::Tick if self.vm.running.ticks < end => {}
                other => return other,
            }
        }
    }

    /// For the thread that has just blocked.
    #[inline]
    pub fn stuck(&self) -> Stuck {
        Stuck::new(&self.vm, self.rules.facts())
    }

    /// Runs a thread as far as it gets without doing anything that others could notice, and says
    /// whether it blocks.
    pub fn probe(&mut self, thread: usize, ticks: u64) -> bool {
        self.begin_transition(thread, None);
        self.steer(Course::Free);
        self.rules.transition.is_probe = true;
        matches!(self.run_for(thread, ticks), Suspension::Blocked)
    }

    /// Says where the next transition ends, if the execution is being recorded or replayed.
    pub fn steer(&mut self, course: Course) {
        if let Some(steering) = &mut self.rules.steering {
            steering.begin_transition(course);
        }
    }

    pub(crate) fn begin_transition(&mut self, thread: usize, wakeup: Option<Wakeup>) {
        let object = self.vm.state.threads[thread].status.object;
        let is_mounting = wakeup.is_none() && (self.rules.facts().can_pin)(&self.vm, object);
        self.rules.begin_ordering(&mut self.vm);
        let State { heap, threads, .. } = &mut self.vm.state;
        self.rules.transition = Transition {
            is_mounting,
            last_passed: u64::MAX,
            began_at: self.vm.running.instructions,
            first_fresh_word: heap.used_words(),
            company: match threads.iter().filter(|it| it.is_alive()).nth(1) {
                Some(_) => Company::Rivals,
                None => Company::Nobody,
            },
            wakeup,
            shown_status: std::mem::take(&mut threads[thread].status.shown),
            ..Transition::default()
        };
    }

    /// Begins a transition in which the thread's wait ends if its deadline has come, and says
    /// whether that is so.
    pub(crate) fn begin_transition_on_time(&mut self, thread: usize) -> bool {
        let is_due = self.vm.state.threads[thread].status.timer == Timer::Due;
        self.begin_transition(thread, is_due.then_some(Wakeup::TimedOut));
        is_due
    }

    /// Runs a thread whose transition has begun until it pauses, or is seen to loop.
    fn run_transition(&mut self, store: &mut Store, thread: usize) -> Suspension {
        let (start, mut next_check) = (self.vm.running.ticks, FIRST_LOOP_CHECK);
        let mut spent = 0;
        loop {
            match self.resume(thread, next_check.saturating_sub(spent).min(TICKS_PER_BUDGET_CHECK))
            {
                Suspension::Tick => {}
                other => return other,
            }
            spent = self.vm.running.ticks - start;
            let words = self.vm.state.heap.fresh_words();
            let merged = self.rules.transition.merged;
            if merged > MERGED_BY_A_COUNTER.max(MERGED_FOR_A_WORD * words) {
                self.shorten_loop();
                return Suspension::Tick;
            }
            if spent >= MAX_TRANSITION_TICKS || words > MAX_TRANSITION_WORDS {
                return Suspension::Tick;
            }
            if spent >= next_check {
                next_check = (next_check * 8).min(MAX_TRANSITION_TICKS);
                match look_for_loop(self, store, thread, spent / 4) {
                    Looping::Yes => {
                        self.shorten_loop();
                        return Suspension::Tick;
                    }
                    Looping::Unknown => spent = self.vm.running.ticks - start,
                    Looping::Left(suspension) => return suspension,
                }
            }
        }
    }

    /// For a transition that seems to have no end. Short ones find a cycle sooner and show it better,
    /// and leave the other searches their turns.
    fn shorten_loop(&mut self) {
        let Rules { transition, assumptions, .. } = &mut self.rules;
        if let Some(site) = transition.uncontended_site {
            assumptions.refine(Refinement::Contended(site));
        } else if transition.company == Company::Bystanders {
            assumptions.refine(Refinement::CostlySolo);
        }
    }

    /// Says why a virtual thread cannot run, if it cannot.
    #[cold]
    fn mount(&mut self, thread: usize) -> Option<Suspension> {
        self.rules.transition.is_mounting = false;
        let carriers = self.checking().lacks_carrier(thread)?;
        self.vm.state.threads[thread].status.shown = self.rules.transition.shown_status;
        (self.vm.running.thread, self.vm.running.blocker) = (thread, Blocker::Carrier { carriers });
        Some(Suspension::Blocked)
    }

    /// Lets a thread whose ticks have run out inside an atomic block get to the end of that.
    #[cold]
    fn finish_atomic(&mut self, thread: usize) -> Suspension {
        let end = self.vm.running.ticks + MAX_TRANSITION_TICKS;
        loop {
            match self.context().resume(thread, 1) {
                Suspension::Tick if self.rules.transition.atomic_depth == 0 => {
                    return Suspension::Tick;
                }
                Suspension::Tick if self.vm.running.ticks < end => {}
                Suspension::Tick if !self.rules.has_one_schedule() => break,
                other => return other,
            }
        }
        let reason = "an atomic block does not end within 4 million calls and loop iterations";
        let reason = format!("{reason}{}", self.vm.state.threads[thread].stack.outline());
        Suspension::Stopped(Box::new(Stop::Error(Failure::Incomplete(reason))))
    }
}

pub(super) enum Looping {
    /// The thread has been stopped at a point of the loop that does not depend on where it entered.
    Yes,
    Unknown,
    Left(Suspension),
}

/// Runs a thread tick by tick, for about `work` ticks' worth of time, to see if a state repeats.
pub(super) fn look_for_loop(
    execution: &mut Execution,
    store: &mut Store,
    thread: usize,
    work: u64,
) -> Looping {
    const COST_OF_ENCODING: u64 = 16;
    /// Each encoding hashes, and may store, all that the transition has written and still holds.
    const WORDS_PER_TICK: u64 = 8;
    /// So many of those words are part of the cost of an encoding.
    const SMALL_WORDS: u64 = 1 << 10;
    if execution.vm.state.heap.fresh_words() as u64 > 64 * work {
        return Looping::Unknown;
    }
    let mut seen = rustc_hash::FxHashMap::<Parts, usize>::default();
    let mut limit = store.work + work;
    let mut ticks_to_go = None;
    loop {
        match &mut ticks_to_go {
            Some(0) => return Looping::Yes,
            Some(ticks) => *ticks -= 1,
            None if store.work >= limit => return Looping::Unknown,
            None => {
                let hashed_before = store.hashed_words;
                store.work += COST_OF_ENCODING;
                let (parts, count) = (store.encode(&execution.vm), seen.len());
                let hashed = store.hashed_words - hashed_before;
                limit = limit.saturating_sub(hashed.saturating_sub(SMALL_WORDS) / WORDS_PER_TICK);
                if let Some(&entry) = seen.get(&parts) {
                    let on_loop = seen.iter().filter(|&(_, &position)| position >= entry);
                    ticks_to_go = on_loop.min().map(|(_, least)| least - entry);
                    continue;
                }
                seen.insert(parts, count);
            }
        }
        match execution.resume(thread, 1) {
            Suspension::Tick => {}
            other => return Looping::Left(other),
        }
    }
}
