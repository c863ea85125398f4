//! One execution that runs forward: its threads, and which of them are worth trying.

use execution::{Execution, Move, Pending, Sampling, SharedAccess, Signal, Start, Stuck};
use fastrand::Rng;
use mc_core::{Halt, Operation, Scheduler, Task};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use vm::{Frame, Mode, Ref, Running, StackFrame, Stop, Suspension, ThrowableReport, Vm};

use super::census::Census;
use super::races::PendingRaces;
use super::script::{CLOCK, Note, Script};
use super::time::{Offer, Time};
use super::waits::{Key, WAKE_AT_ONCE, Waits};
use crate::pass::{Pass, halt_for, halt_of};

/// After this many steps without a write, a thread is taken to spin, and stands back.
pub(super) const FIRST_QUIET_LIMIT: u64 = 64;
/// After this many, it may be spinning.
const SHORTEST_SPIN: u64 = 4;
/// What a yield and a transition that uses up its ticks count as.
const QUIET_OF_YIELD: u64 = 16;
const QUIET_OF_LONG_TRANSITION: u64 = 64;
/// Once in so many steps a thread that is set aside is tried, in case its signal was missed.
const RETRY_PERIOD: u64 = 64;
/// A collection is due when the young objects have doubled, and take this many words.
const SMALL_YOUNG_HEAP: usize = 1 << 19;

/// The time that a step takes, in instructions.
const WORK_OF_STEP: u64 = 100;

pub(super) struct Run {
    /// An execution with the rules of a pass, and a store for the rare state that is needed.
    pub pass: Pass,
    pub tasks: Vec<TaskState>,
    /// The task of each thread number, and of each living thread's object.
    pub by_number: Vec<Task>,
    by_object: FxHashMap<Ref, Task>,
    pub waits: Waits,
    /// Tasks for the scheduler to hear of, each with the queue that has more of its kind.
    pub woken: Vec<(Task, Option<Key>)>,
    /// How many tasks the scheduler has.
    pub enabled: usize,
    pub script: Script,
    pub steps: u64,
    pub contested_steps: u64,
    pub time: Time,
    pub races: PendingRaces,
    /// It is kept for only some executions.
    pub census: Option<Census>,
    /// It decides which waits end early. Without it, none does unless a script says so.
    pub perturbing: Option<Rng>,
    /// The latest task to block on a lock, which may have closed a cycle.
    lock_waiter: Option<Task>,
    live_words: usize,
    /// Those of the executions before this one.
    earlier_steps: u64,
    /// The instructions of all moves that have used up their ticks.
    pub computed: u64,
}

pub(super) struct TaskState {
    /// `None` once the thread has ended.
    pub number: Option<usize>,
    pub is_enabled: bool,
    pub has_run: bool,
    pub pending: Pending,
    pub next: Operation,
    /// Why it could not move when it was last tried.
    pub stuck: Option<Stuck>,
    /// It can move, but stands back.
    pub is_spinning: bool,
    /// How its wait is to end, if it is still stuck when it is picked.
    pub offer: Option<Offer>,
    /// Its steps since its last write, and the number at which it stands back.
    pub quiet: u64,
    pub quiet_limit: u64,
    /// The queue from which it was woken, if others are still in it.
    cascade: Option<Key>,
}

/// Why an execution goes no further.
pub(super) enum End {
    Whole,
    Fault(Fault),
    /// A false assumption, of the program's or of the checker's, has ended it.
    Abandoned,
    Halt(Halt),
}

pub(super) enum Fault {
    Failure(ThrowableReport),
    /// Where the threads wait.
    Deadlock(Vec<StackFrame>),
    Race([SharedAccess; 2]),
    Livelock,
}

impl Run {
    pub fn new(pass: Pass) -> Self {
        Self {
            pass,
            tasks: Vec::new(),
            by_number: Vec::new(),
            by_object: FxHashMap::default(),
            waits: Waits::default(),
            woken: Vec::new(),
            enabled: 0,
            script: Script::default(),
            steps: 0,
            contested_steps: 0,
            time: Time::default(),
            races: PendingRaces::default(),
            census: None,
            perturbing: None,
            lock_waiter: None,
            live_words: 0,
            earlier_steps: 0,
            computed: 0,
        }
    }

    /// Goes back to the first state, by the heap's undo log.
    pub fn reset(&mut self, sampling: Sampling) {
        self.pass.restore(self.pass.initial);
        let Execution { vm, rules } = &mut self.pass.execution;
        vm.running.watched_reads.is_sparing = sampling.race_finder.is_none();
        rules.sampling = Some(Box::new(sampling));
        rules.branches.forget_paths();
        rules.perturbing.reset_needs();
        self.tasks.clear();
        self.by_object.clear();
        self.woken.clear();
        self.script.stretches.clear();
        self.races.clear();
        self.time.begin(vm);
        (self.waits, self.census, self.perturbing, self.lock_waiter) = Default::default();
        self.earlier_steps += self.steps;
        (self.enabled, self.steps, self.contested_steps, self.live_words) = (0, 0, 0, 0);
        for number in Vec::from_iter(self.pass.execution.living_threads()) {
            self.add_task(number);
        }
    }

    /// Leaves the execution to the rules of stored states.
    pub fn stop_sampling(&mut self) {
        let Execution { vm, rules } = &mut self.pass.execution;
        (rules.sampling, vm.running.watched_reads.is_sparing) = (None, false);
    }

    /// Has the scheduler pick a task, and tries that.
    #[inline]
    pub fn step(&mut self, scheduler: &mut dyn Scheduler) -> Result<(), End> {
        self.prepare(scheduler)?;
        let (task, is_contested) = (scheduler.pick(), self.enabled > 1);
        self.enabled -= 1;
        self.tasks[task as usize].is_enabled = false;
        let has_moved = self.try_task(task, &Note::default(), scheduler)?;
        // A thread that spins comes back to the same states, however many steps it makes.
        let is_new = has_moved && self.tasks[task as usize].quiet < SHORTEST_SPIN;
        self.contested_steps += u64::from(is_new && is_contested);
        Ok(())
    }

    /// Sees to it that the scheduler has a task, if need be by letting time pass.
    #[inline]
    pub fn prepare(&mut self, scheduler: &mut dyn Scheduler) -> Result<(), End> {
        self.check_new_wait(scheduler)?;
        if self.time.moves >= self.time.next_question {
            self.ask_about_ending()?;
        }
        if self.time.is_overdue(&self.pass.execution.vm, self.steps) {
            self.hurry_clock(scheduler)?;
        }
        loop {
            while let Some((task, cascade)) = self.woken.pop() {
                let state = &mut self.tasks[task as usize];
                if state.number.is_some() && !std::mem::replace(&mut state.is_enabled, true) {
                    (state.cascade, state.is_spinning) = (cascade, false);
                    self.enabled += 1;
                    scheduler.enable(task, state.next);
                }
            }
            if self.enabled > 0 {
                return Ok(());
            }
            self.settle(scheduler)?;
        }
    }

    #[inline]
    pub fn check_new_wait(&mut self, scheduler: &mut dyn Scheduler) -> Result<(), End> {
        self.lock_waiter.take().map_or(Ok(()), |task| self.check_lock_cycle(task, scheduler))
    }

    /// Makes a task's next move, if it has one. `wanted` has the answers to its choices, and may
    /// ask for an early end of its wait.
    #[inline]
    pub fn try_task(
        &mut self,
        task: Task,
        wanted: &Note,
        scheduler: &mut dyn Scheduler,
    ) -> Result<bool, End> {
        let picks = SmallVec::from_slice(&wanted.picks);
        if self.make_move(task, Note { picks, ..Note::default() }, scheduler)? {
            return Ok(true);
        }
        match self.end_of_wait(task, wanted)? {
            Some(Offer { start, is_early }) => {
                self.make_move(task, Note { start, is_early, ..wanted.clone() }, scheduler)
            }
            None => Ok(false),
        }
    }

    /// Makes a move, whatever the rules of time say. Says whether the task could.
    pub fn make_move(
        &mut self,
        task: Task,
        mut note: Note,
        scheduler: &mut dyn Scheduler,
    ) -> Result<bool, End> {
        let Some(&TaskState { number: Some(number), has_run, next, .. }) =
            self.tasks.get(task as usize)
        else {
            return Ok(false);
        };
        let execution = &mut self.pass.execution;
        let &Running { instructions, shared_writes, .. } = &execution.vm.running;
        let object = execution.vm.state.threads[number].status.object;
        let chosen = Move {
            thread: number as u16,
            start: note.start,
            picks: std::mem::take(&mut note.picks),
            is_polling: false,
        };
        let suspension = execution.make_sampled_move(&chosen, !has_run);

        let Execution { vm, rules } = &*execution;
        let is_blocked = matches!(suspension, Suspension::Blocked);
        if is_blocked
            && note.start.is_run()
            && !rules.transition.has_progressed
            && vm.running.instructions <= instructions + 1
        {
            self.set_aside(task, false);
            return Ok(false);
        }
        let is_long = matches!(suspension, Suspension::Tick);
        self.computed += if is_long { vm.running.instructions - instructions } else { 0 };
        let (has_written, has_read_clock) =
            (vm.running.shared_writes != shared_writes, rules.transition.has_read_clock);
        let is_timed = !note.start.is_run() || rules.transition.has_moved_timers;
        note.picks.extend(rules.transition.picks());
        note.is_apart = is_long || has_read_clock;
        self.script.add(task, note, !is_long && !matches!(suspension, Suspension::Pause));
        self.steps += 1;
        self.time.is_clock_read |= has_read_clock;
        if let Some(census) = &mut self.census {
            census.count(vm, task, &self.tasks[task as usize], has_read_clock);
        }
        if self.pass.execution.has_interned_a_literal() {
            return Err(End::Abandoned);
        }

        let sampling = self.sampling();
        let (pending, has_yielded) =
            (std::mem::take(&mut sampling.pending), std::mem::take(&mut sampling.has_yielded));
        let state = &mut self.tasks[task as usize];
        self.races.remove(std::mem::replace(&mut state.pending, pending));
        (state.has_run, state.stuck, state.offer, state.is_spinning) = (true, None, None, false);
        state.quiet += if is_long {
            QUIET_OF_LONG_TRANSITION
        } else if has_yielded {
            QUIET_OF_YIELD
        } else {
            1
        };
        if has_written || is_blocked {
            (state.quiet, state.quiet_limit) = (0, FIRST_QUIET_LIMIT);
        }
        let is_spinning = state.quiet >= state.quiet_limit;
        scheduler.moved(task, next, is_long || is_spinning || self.time.is_due && !is_timed);
        if let Some(key) = state.cascade.take() {
            self.waits.take(key, WAKE_AT_ONCE, &mut self.woken);
        }
        self.deliver_signals();
        if is_timed {
            self.after_clock_move(chosen.start);
        }
        match suspension {
            Suspension::Pause | Suspension::Tick => self.go_on_later(task, number, is_spinning)?,
            Suspension::Blocked => self.set_aside(task, true),
            Suspension::Returned => {
                self.tasks[task as usize].number = None;
                self.by_object.remove(&object);
                self.waits.list(task, None);
            }
            Suspension::Threw(throwable) => {
                return Err(End::Halt(halt_for(self.pass.execution.vm.escaped(throwable))));
            }
            Suspension::Stopped(stop) => return Err(self.end_of(*stop)),
        }
        self.keep_up();
        Ok(true)
    }

    /// All the bookkeeping that the moves of a finished script need.
    pub fn after_recorded_move(&mut self, task: Task) {
        self.tasks.get_mut(task as usize).into_iter().for_each(|state| state.has_run = true);
        self.deliver_signals();
        self.woken.clear();
        self.collect_if_due();
    }

    /// Moves the clock for threads that spin on it.
    pub fn spin_clock(&mut self) {
        self.pass.execution.begin_move(&Move::new(0, Start::Spin));
        self.script.add(CLOCK, Note { start: Start::Spin, ..Note::default() }, true);
        self.steps += 1;
        self.after_clock_move(Start::Spin);
    }

    pub fn sampling(&mut self) -> &mut Sampling {
        self.pass.execution.rules.sampling.as_mut().expect("the run has been reset")
    }

    /// The tasks whose threads are alive.
    pub fn living(&self) -> impl Iterator<Item = Task> {
        self.pass.execution.living_threads().map(|number| self.by_number[number])
    }

    /// All that the run has done, but for its referee.
    pub fn work(&self) -> u64 {
        self.pass.instructions() - self.pass.began_at
            + (self.earlier_steps + self.steps) * WORK_OF_STEP
    }

    pub fn memory(&self) -> usize {
        let finder =
            self.pass.execution.rules.sampling.as_ref().and_then(|it| it.race_finder.as_ref());
        self.pass.own_memory()
            + self.pass.shared_memory()
            + self.script.memory()
            + self.time.memory()
            + self.tasks.capacity() * size_of::<TaskState>()
            + finder.map_or(0, |it| it.memory())
    }

    fn add_task(&mut self, number: usize) {
        let task = self.tasks.len() as Task;
        self.by_number.resize(self.by_number.len().max(number + 1), 0);
        self.by_number[number] = task;
        let object = self.pass.execution.vm.state.threads[number].status.object;
        self.by_object.insert(object, task);
        self.tasks.push(TaskState {
            number: Some(number),
            is_enabled: false,
            // The main thread is at its first operation already.
            has_run: task == 0,
            pending: Pending::Unknown,
            next: Operation { object: object.0, ..Operation::default() },
            stuck: None,
            is_spinning: false,
            offer: None,
            quiet: 0,
            quiet_limit: FIRST_QUIET_LIMIT,
            cascade: None,
        });
        self.woken.push((task, None));
    }

    #[inline]
    fn deliver_signals(&mut self) {
        let mut signals = std::mem::take(&mut self.sampling().signals);
        for signal in signals.drain(..) {
            match signal {
                Signal::Started(number) => self.add_task(number),
                Signal::Notified(number) => self.woken.push((self.by_number[number], None)),
                Signal::Ended(thread) => {
                    self.waits.take(Key::End(thread), usize::MAX, &mut self.woken)
                }
                Signal::MonitorFreed(object) => {
                    self.waits.take(Key::Monitor(object), WAKE_AT_ONCE, &mut self.woken)
                }
                Signal::Signalled(object) => {
                    self.waits.take(Key::Change(object), usize::MAX, &mut self.woken)
                }
                Signal::Changed(object) => {
                    // An interrupt or a permit.
                    self.woken.extend(self.by_object.get(&object).map(|&task| (task, None)));
                    self.waits.take(Key::Change(object), WAKE_AT_ONCE, &mut self.woken);
                }
            }
        }
        self.sampling().signals = signals;
    }

    #[inline]
    fn go_on_later(&mut self, task: Task, number: usize, is_spinning: bool) -> Result<(), End> {
        let (execution, state) = (&self.pass.execution, &mut self.tasks[task as usize]);
        state.next = operation(&execution.vm, number, state.pending);
        if is_spinning {
            (state.is_spinning, state.quiet_limit) = (true, 2 * state.quiet_limit);
            self.waits.list(task, Some(Key::Change(Ref(state.next.object))));
        } else {
            self.woken.push((task, None));
        }
        match state.pending {
            Pending::Access(access) => {
                self.races.add(&mut self.pass, access, state.next.site, self.time.is_certain())
            }
            _ => Ok(()),
        }
    }

    /// For a task whose thread has just blocked, for the first time there if `is_new`.
    fn set_aside(&mut self, task: Task, is_new: bool) {
        let stuck = self.pass.execution.stuck();
        let state = &mut self.tasks[task as usize];
        if is_new {
            let object = Some(stuck.wait.object()).filter(|it| !it.is_null());
            state.pending = object.map_or(Pending::Unknown, Pending::On);
            state.next = operation(&self.pass.execution.vm, stuck.thread, state.pending);
        }
        self.waits.list(task, Key::of(&stuck.wait));
        let has_other_holder =
            state.stuck.as_ref().is_none_or(|it| it.wait.holders() != stuck.wait.holders());
        if has_other_holder && !stuck.wait.holders().is_empty() {
            self.lock_waiter = Some(task);
        }
        state.stuck = Some(stuck);
        if is_new {
            self.offer_early_end(task);
        }
    }

    fn end_of(&self, stop: Stop) -> End {
        match stop {
            Stop::Halted(_) if self.pass.execution.rules.transition.is_dropped => End::Abandoned,
            Stop::Halted(_) => End::Whole,
            Stop::Failed(_, mut chain) => End::Fault(Fault::Failure(chain.swap_remove(0))),
            Stop::Invalidated => End::Abandoned,
            other => End::Halt(halt_of(other)),
        }
    }

    /// The chores between two steps.
    #[inline]
    fn keep_up(&mut self) {
        let vm = &self.pass.execution.vm;
        if self.steps.is_multiple_of(RETRY_PERIOD) {
            let number = (self.steps / RETRY_PERIOD) as usize % vm.state.threads.len();

            self.woken.extend(vm.has_thread(number).then(|| (self.by_number[number], None)));
        }
        self.collect_if_due();
    }

    #[inline]
    fn collect_if_due(&mut self) {
        let vm = &mut self.pass.execution.vm;
        if vm.state.heap.fresh_words() > SMALL_YOUNG_HEAP.max(2 * self.live_words) {
            let roots = vm.roots_of_collection();
            vm.state.heap.collect_young(roots);
            self.live_words = vm.state.heap.fresh_words();
            // Addresses are about to be used again.
            self.sampling().race_finder.iter_mut().for_each(|finder| finder.order_all());
            self.sampling().clocks.iter_mut().for_each(|clocks| **clocks = Default::default());
        }
    }
}

/// What a scheduler is told of a thread that has stopped.
#[inline]
fn operation(vm: &Vm, number: usize, pending: Pending) -> Operation {
    /// How far from the top the user's code is looked for.
    const NEAR_FRAMES: usize = 12;
    let thread = &vm.state.threads[number];
    let site_of = |frame: &Frame| frame.body.method.id.wrapping_mul(0x9e37_79b9) ^ frame.pc;
    // One place in a library serves many in the user's code.
    let mut near = thread.stack.frames.iter().rev().take(NEAR_FRAMES);
    let users = near.find(|frame| frame.body.method.class.is_user_code).map_or(0, site_of);
    let site = site_of(thread.stack.top()).wrapping_add(users.rotate_left(13));
    let (object, location, is_write) = match pending {
        Pending::Unknown => (thread.status.object.0, 0, false),
        Pending::Access(SharedAccess { access, .. }) => {
            (access.object.0, access.location + 1, access.mode == Mode::Write)
        }
        Pending::On(object) => (object.0, !vm.class_of(object).id, true),
    };
    let is_own = thread.stack.top().body.method.class.is_user_code;
    Operation { site, location, object, is_write, is_own }
}
