//! When time passes in a sampled execution.
//!
//! The rules are those of `pass::time`. Two of them look ahead: whether threads would cycle for
//! ever, and whether one is about to begin a timed wait. For those the state is handed to a
//! *referee*, which is a pass over stored states.

use execution::{Execution, Perturbation, Refinement, Start, Stuck};
use mc_core::{Actor, Halt, Scheduler, StateId, Task};
use smallvec::SmallVec;
use vm::{Timer, Vm};

use super::run::{End, FIRST_QUIET_LIMIT, Fault, Run, TaskState};
use super::script::Note;
use crate::pass::{Pass, TimeAnalysis, allows_overtaking};

/// With more young words or threads than these, a sleep overtakes without asking the referee, and a
/// fault is reported only if it comes again when the referee is asked.
const CHEAP_WORDS: usize = 1 << 12;
const CHEAP_THREADS: usize = 12;
/// The referee's answers that change nothing may cost this much work, and a part of the run's.
const FREE_WASTE: u64 = 300_000;
const PART_FOR_WASTE: u64 = 16;
/// Where no time has to pass, only this part of the long computations counts as the run's work.
/// They mostly come to an end, and cost little once they are remembered.
const PART_OF_COMPUTATIONS: u64 = 16;
/// It is not asked about a cycle unless it can afford this many states.
const SHORTEST_CYCLE: u64 = 4;
/// The ticks without a move of the clock after which busy threads are first suspected of cycling.
const FIRST_SUSPICION: u64 = 1 << 13;
/// Those after which time passes although they do not cycle: at first, and at most.
const PATIENCE: [u64; 2] = [1 << 21, 1 << 28];
/// What a step counts as.
const TICKS_OF_STEP: u64 = 8;
/// The moves of the clock between two questions whether the execution can end: at first, and at most.
const FIRST_SILENCE: u64 = 8;
const LONGEST_SILENCE: u64 = 16;
/// What such a question may cost once a test is past its time limit.
const WORK_PAST_LIMIT: u64 = 10_000_000;
/// One wait in so many is offered an early timeout or a spurious wake-up, where the options allow.
const RARE_OFFER: u32 = 4;

pub(super) struct Time {
    referee: Option<Box<Pass>>,
    /// What the last one has remembered, for the next.
    legacy: Option<vm::Memory>,
    /// The referee's work in all, and that for answers which changed nothing.
    pub work: u64,
    waste: u64,
    patience: u64,
    /// The referee is asked about every sleep that overtakes.
    pub is_strict: bool,
    pub certainty: Certainty,
    /// Since the clock last moved.
    pub is_clock_read: bool,
    /// The ticks at that move, and those after it at which threads are next suspected.
    moved_at: u64,
    suspicion: u64,
    pub moves: u64,
    /// Those at which the referee is next asked whether the execution can end.
    pub next_question: u64,
    /// A deadline is on offer, so the threads that keep running must give way.
    pub is_due: bool,
}

/// Whether the execution so far is one that the rules allow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    Certain,
    Unconfirmed,
    /// Threads that may never stop working have been held up so that time could pass. A JVM can do
    /// that, so an execution that passes counts, but a fault could be a false alarm.
    Stalled,
}

/// A way for a wait to end without what it is for.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub start: Start,
    pub is_early: bool,
}

impl Default for Time {
    fn default() -> Self {
        Self {
            referee: None,
            legacy: None,
            work: 0,
            waste: 0,
            patience: PATIENCE[0],
            is_strict: false,
            certainty: Certainty::Certain,
            is_clock_read: false,
            moved_at: 0,
            suspicion: FIRST_SUSPICION,
            moves: 0,
            next_question: FIRST_SILENCE,
            is_due: false,
        }
    }
}

impl Time {
    pub fn begin(&mut self, vm: &Vm) {
        if self.certainty == Certainty::Stalled {
            self.patience = (2 * self.patience).min(PATIENCE[1]);
        }
        (self.certainty, self.is_clock_read, self.moves, self.is_due) =
            (Certainty::Certain, false, 0, false);
        (self.moved_at, self.suspicion) = (vm.running.ticks, FIRST_SUSPICION);
        self.next_question = FIRST_SILENCE;
    }

    pub fn is_certain(&self) -> bool {
        self.certainty == Certainty::Certain
    }

    /// Whether threads have been busy for long enough that they may be waiting for time to pass.
    #[inline]
    pub fn is_overdue(&self, vm: &Vm, steps: u64) -> bool {
        self.busy_for(vm, steps) >= self.suspicion
    }

    /// For when the run's assumptions or its store have changed.
    pub fn dismiss_referee(&mut self) {
        if let Some(referee) = self.referee.take() {
            self.legacy = Some(referee.execution.vm.memory);
        }
    }

    pub fn memory(&self) -> usize {
        self.referee.as_ref().map_or(0, |it| it.own_memory())
            + self.legacy.as_ref().map_or(0, vm::Memory::bytes)
    }

    #[inline]
    fn busy_for(&self, vm: &Vm, steps: u64) -> u64 {
        vm.running.ticks + steps * TICKS_OF_STEP - self.moved_at
    }
}

impl Run {
    /// How the wait of a task that has just been found stuck ends now, if it does.
    #[inline]
    pub fn end_of_wait(&mut self, task: Task, wanted: &Note) -> Result<Option<Offer>, End> {
        let Some(TaskState { stuck: Some(stuck), offer, .. }) = self.tasks.get_mut(task as usize)
        else {
            return Ok(None);
        };
        let asked = wanted.is_early.then_some(Offer { start: wanted.start, is_early: true });
        let (thread, timer) = (stuck.thread, stuck.timer);
        let early = early_ends(stuck, &self.pass.execution);
        let offer = match offer.take().or(asked) {
            _ if timer == Timer::Due => Offer { start: Start::Expire, is_early: false },
            Some(offer) if !offer.is_early => offer,
            Some(offer)
                if early.contains(&offer.start)
                    && (offer.start != Start::Overtake || self.may_overtake(thread, timer)?) =>
            {
                offer
            }
            _ => return Ok(None),
        };
        let assumptions = &mut self.pass.execution.rules.assumptions;
        if offer.is_early && offer.start != Start::Spurious && !assumptions.is_clock_raced {
            assumptions.refine(Refinement::ClockRaced);
        }
        Ok(Some(offer))
    }

    /// For a task that has just begun to wait. In some executions the scheduler gets to end that.
    pub fn offer_early_end(&mut self, task: Task) {
        let state = &mut self.tasks[task as usize];
        if let (Some(rng), Some(stuck)) = (&mut self.perturbing, &state.stuck)
            && let Some(start) = rng.choice(early_ends(stuck, &self.pass.execution))
            && (rng.u32(..RARE_OFFER) == 0) != matches!(start, Start::Overtake | Start::Stall)
        {
            state.offer = Some(Offer { start, is_early: true });
            self.woken.push((task, None));
        }
    }

    /// Lets the scheduler choose among the waits with the earliest deadline.
    pub fn offer_earliest(&mut self, stuck: &[Stuck]) {
        let earliest = stuck.iter().filter_map(|it| it.timer.remaining()).min();
        for waiting in
            stuck.iter().filter(|it| it.has_deadline() && it.timer.remaining() == earliest)
        {
            self.offer_expiry(waiting.thread);
        }
    }

    /// Also after a spurious wake-up, since a deadline that was on offer is then no longer next.
    pub fn after_clock_move(&mut self, start: Start) {
        self.time.is_due = false;
        let vm = &self.pass.execution.vm;
        for (number, thread) in vm.state.threads.iter().enumerate().filter(|it| it.1.is_alive()) {
            let (task, is_due) = (self.by_number[number], thread.status.timer == Timer::Due);
            let state = &mut self.tasks[task as usize];
            state.offer.take_if(|offer| !offer.is_early);
            if is_due || state.is_spinning && !start.is_run() {
                (state.quiet, state.quiet_limit) = (0, FIRST_QUIET_LIMIT);
                self.woken.push((task, None));
            }
        }
        // Reading the clock in a loop moves it too, but so slowly that the wait is still on.
        if !matches!(start, Start::Run | Start::Spurious) {
            self.time.moves += 1;
            self.time.moved_at += self.time.busy_for(vm, self.steps);
            (self.time.is_clock_read, self.time.suspicion) = (false, FIRST_SUSPICION);
        }
        // A deadline may have come within the reach of a stall.
        if start == Start::Expire && self.pass.execution.rules.is_in_force(Perturbation::Stall) {
            self.offer_stalls();
        }
        if matches!(start, Start::Expire | Start::Spin) {
            self.sampling().race_finder.iter_mut().for_each(|finder| finder.order_all());
        }
    }

    /// For threads that have been busy for long. They may write as they wait, or count.
    #[cold]
    pub fn hurry_clock(&mut self, scheduler: &mut dyn Scheduler) -> Result<(), End> {
        let vm = &self.pass.execution.vm;
        let (busy_for, has_deadline) =
            (self.time.busy_for(vm, self.steps), vm.next_deadline().is_some());
        self.time.suspicion = 2 * busy_for;
        let has_stalled = self.time.certainty == Certainty::Stalled;
        if !has_stalled && self.ask_about_spinning(has_deadline)? {
            return Ok(());
        }
        if self.time.is_strict || !has_stalled && busy_for < self.time.patience {
            return Ok(());
        }
        let Some(stuck) = self.survey(scheduler)? else { return Ok(()) };
        if self.time.is_clock_read {
            self.time.certainty = Certainty::Stalled;
            self.spin_clock();
        } else if has_deadline {
            self.time.certainty = Certainty::Stalled;
            self.offer_earliest(&stuck);
        }
        Ok(())
    }

    /// Asks whether the threads that can move would cycle for ever. If so, time passes or the test
    /// can never end. Says whether time has passed, or is about to.
    pub fn ask_about_spinning(&mut self, has_deadline: bool) -> Result<bool, End> {
        let execution = &self.pass.execution;
        let must_end = self.pass.must_end();
        let is_about_time = has_deadline || self.time.is_clock_read;
        let computed = if is_about_time { 0 } else { self.computed };
        let work = self.work().saturating_sub(computed) + computed / PART_OF_COMPUTATIONS;
        let allowed = (FREE_WASTE + work / PART_FOR_WASTE).saturating_sub(self.time.waste);
        let is_worth_it = allowed > SHORTEST_CYCLE * work_of_a_state(execution);
        if !(is_about_time || must_end) || !is_worth_it {
            return Ok(false);
        }
        let before = self.time.work;
        let (moves, is_endless) = self.ask_referee(allowed, |referee, state| {
            let moves = referee.clock_moves_of(state)?;
            Ok((moves, must_end && !has_deadline && referee.can_never_end(state)?))
        })?;
        let mut due =
            moves.iter().filter(|(_, is_early)| !is_early).map(|(chosen, _)| chosen).peekable();
        let has_passed = due.peek().is_some();
        match due.next_if(|it| it.start == Start::Spin) {
            Some(_) => self.spin_clock(),
            None => due.for_each(|it| self.offer_expiry(it.thread.into())),
        }
        if !has_passed {
            self.time.waste += self.time.work - before;
        }
        if is_endless && !has_passed { Err(End::Fault(Fault::Livelock)) } else { Ok(has_passed) }
    }

    /// For an execution in which the clock keeps moving, as it does when a thread polls with a sleep.
    #[cold]
    pub fn ask_about_ending(&mut self) -> Result<(), End> {
        self.time.next_question = self.time.moves + self.time.moves.min(LONGEST_SILENCE);
        let execution @ Execution { vm, rules } = &self.pass.execution;
        // Otherwise a hang would soon be reported as a mere timeout.
        let allowed = match rules.is_past_limit(vm) {
            true => WORK_PAST_LIMIT,
            false => (FREE_WASTE + self.work() / PART_FOR_WASTE).saturating_sub(self.time.waste),
        };
        let is_worth_it = allowed > SHORTEST_CYCLE * work_of_a_state(execution);
        // A clock that has been read keeps every state from coming back.
        if !is_worth_it || vm.state.clock.has_been_read || !self.pass.must_end() {
            return Ok(());
        }
        let before = self.time.work;
        if self.ask_referee(allowed, Pass::can_never_end)? {
            return Err(End::Fault(Fault::Livelock));
        }
        self.time.waste += self.time.work - before;
        Ok(())
    }

    /// Hands the state that the execution is in to the referee, with about so much work to spend.
    pub fn ask_referee<T>(
        &mut self,
        work: u64,
        ask: impl FnOnce(&mut Pass, StateId) -> Result<T, Halt>,
    ) -> Result<T, End> {
        let Pass { execution, store, .. } = &mut self.pass;
        let states = (work / work_of_a_state(execution)) as usize;
        let (stored, state) = (store.work, store.save(&execution.vm));
        let saving = store.work - stored;
        let referee = match &mut self.time.referee {
            Some(referee) => referee,
            none => none.insert(Box::new(self.pass.referee())),
        };
        if let Some(memory) = self.time.legacy.take() {
            referee.execution.vm.memory = memory;
        }
        // It looks for cycles, which short transitions show soonest.
        let assumptions = &mut referee.execution.rules.assumptions;
        (assumptions.contention.is_on, assumptions.may_run_solo) = (false, false);
        referee.execution.rules.perturbing.round = self.pass.execution.rules.perturbing.round;
        let before = referee.work() + referee.instructions();
        referee.time = TimeAnalysis::within(states, work);
        let answer = ask(referee, state);
        self.time.work += saving + referee.work() + referee.instructions() - before;
        // It has looked at other executions, whose refinements hold for this one too.
        let pending = std::mem::take(&mut referee.execution.rules.assumptions.pending);
        pending.into_iter().for_each(|it| self.pass.execution.rules.assumptions.refine(it));
        answer.map_err(|halt| if halt == Halt::Restart { End::Abandoned } else { End::Halt(halt) })
    }

    fn offer_stalls(&mut self) {
        let Execution { vm, rules } = &self.pass.execution;
        let (left, Some(rng)) = (rules.stall_left(vm), &mut self.perturbing) else { return };
        for number in self.pass.execution.living_threads() {
            let (task, timer) = (self.by_number[number], vm.state.threads[number].status.timer);
            let state = &mut self.tasks[task as usize];
            if timer.stallable().is_some_and(|it| Some(it) <= left)
                && state.offer.is_none()
                && rng.u32(..RARE_OFFER) == 0
            {
                state.offer = Some(Offer { start: Start::Stall, is_early: true });
                self.woken.push((task, None));
            }
        }
    }

    fn offer_expiry(&mut self, number: usize) {
        self.time.is_due = true;
        let task = self.by_number[number];
        self.tasks[task as usize].offer = Some(Offer { start: Start::Expire, is_early: false });
        self.woken.push((task, None));
    }

    fn may_overtake(&mut self, sleeper: usize, timer: Timer) -> Result<bool, End> {
        let execution = &self.pass.execution;
        let (mut stuck, mut running) = (Vec::new(), Vec::new());
        for number in execution.living_threads() {
            match &self.tasks[self.by_number[number] as usize].stuck {
                Some(waiting) => {
                    stuck.push(waiting.refreshed(&execution.vm, execution.rules.facts()))
                }
                None => running.push(number as Actor),
            }
        }
        if running.is_empty()
            || !allows_overtaking(execution, timer.remaining().unwrap_or(0), &stuck, &running)
        {
            return Ok(false);
        }
        let is_cheap = execution.vm.state.heap.fresh_words() <= CHEAP_WORDS
            && stuck.len() + running.len() <= CHEAP_THREADS;
        if !is_cheap && !self.time.is_strict {
            self.time.certainty = self.time.certainty.max(Certainty::Unconfirmed);
            return Ok(true);
        }
        let moves = self.ask_referee(0, Pass::clock_moves_of)?;
        Ok(moves
            .iter()
            .any(|(it, _)| it.start == Start::Overtake && usize::from(it.thread) == sleeper))
    }
}

/// About what it takes the referee to try every thread, if each move makes it walk the heap.
fn work_of_a_state(execution: &Execution) -> u64 {
    const WORK_OF_A_MOVE: usize = 700;
    let threads = execution.living_threads().count();
    ((threads + 1) * (WORK_OF_A_MOVE + execution.vm.state.heap.fresh_words() / 2)) as u64
}

/// The ways in which the perturbations in force let a wait end before its time.
fn early_ends(stuck: &Stuck, Execution { vm, rules }: &Execution) -> SmallVec<[Start; 3]> {
    let by_clock = match stuck.timer {
        timer if rules.may_expire_early(timer) => Some(Start::Early),
        Timer::ShortSleep(_) => rules.is_in_force(Perturbation::Sleep).then_some(Start::Overtake),
        _ => None,
    };
    let is_near = stuck.timer.stallable().is_some_and(|it| Some(it) <= rules.stall_left(vm));
    let is_spurious =
        stuck.blocker.allows_spurious_wakeup() && rules.may_wake_spuriously(vm, stuck.is_direct);
    let others = [is_near.then_some(Start::Stall), is_spurious.then_some(Start::Spurious)];
    by_clock.into_iter().chain(others.into_iter().flatten()).collect()
}
