//! Decides when the clock may move, by the rules of `docs/reference/semantics.md`.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use execution::{
    AccessKind, Execution, Move, Perturbation, Refinement, SharedAccess, Start, Stuck,
};
use mc_core::{Actor, BottomComponents, Edge, Halt, InBottom, StateId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use vm::{Blocker, SECOND, Timer};

use super::Pass;
use super::expansion::Arrival;
use super::side_search::SideSearch;
use super::timeout_cache::TimeoutCache;

/// What side searches have found out in this pass.
#[derive(Default)]
pub(crate) struct TimeAnalysis {
    /// The clock has moved in some state, which any worker may go on from.
    has_passed: Arc<AtomicBool>,
    /// The states from which the execution can never end.
    pub endless: BottomComponents,
    /// Under a time limit, that could not be decided of some state.
    pub has_open_question: bool,
    components: BottomComponents,
    /// The last state out of which a move has been made that [`Pass::is_for_good`].
    pub left_for_good: Option<StateId>,
    /// Some state could not be decided, and was taken not to cycle for ever.
    pub has_doubt: bool,
    /// The answers of [`Pass::imminent_timeout`].
    imminent: TimeoutCache,
    /// The states and instructions of a search for a cycle, where an undecided one is no loss.
    limits_of_a_walk: Option<(usize, u64)>,
}

/// How many states the search for an endless cycle may walk: at first, and once it has failed.
const CYCLE_LIMITS: [usize; 2] = [500_000, 200];

/// The same in instructions, since each transition of a thread that counts for ever is a long one.
const CYCLE_INSTRUCTIONS: [u64; 2] = [1_000_000_000, 100_000];

/// How many transitions ahead a thread's next timed wait counts as imminent.
const IMMINENT_TRANSITIONS: usize = 200;

impl TimeAnalysis {
    pub fn within(states: usize, instructions: u64) -> Self {
        Self { limits_of_a_walk: Some((states, instructions)), ..Self::default() }
    }

    /// The most states and instructions of a side search, given its own limits.
    pub(super) fn limits(&self, states: usize, instructions: u64) -> (usize, u64) {
        let most = self.limits_of_a_walk.unwrap_or((states, instructions));
        (states.min(most.0), instructions.min(most.1))
    }

    pub fn has_passed(&self) -> bool {
        self.has_passed.load(Acquire)
    }

    /// For another worker, which gives each state the same moves of the clock.
    pub fn fork(&mut self) -> Self {
        let (components, imminent) = (self.components.fork(), self.imminent.fork());
        let has_passed = Arc::clone(&self.has_passed);
        Self { has_passed, endless: BottomComponents::default(), components, imminent, ..*self }
    }

    pub fn absorb(&mut self, fork: &Self) {
        self.has_doubt |= fork.has_doubt;
    }

    pub fn forget_states(&mut self) {
        (self.endless, self.components, self.imminent, self.left_for_good) = Default::default();
    }

    pub fn memory(&self) -> usize {
        self.endless.memory() + self.components.memory() + self.imminent.memory()
    }
}

impl Pass {
    /// The moves out of a state that end a wait by its deadline, or otherwise move the clock. Each
    /// says whether it comes early, while other threads could go on.
    pub fn clock_moves(
        &mut self,
        state: StateId,
        stuck: &[Stuck],
        running: &[Actor],
        reads_clock: bool,
    ) -> Result<Vec<(Move, bool)>, Halt> {
        // Taken now, since the side searches leave footprints of their own.
        let is_undone = |step: &&SharedAccess| {
            step.kind == AccessKind::Assumed
                && stuck.iter().any(|it| it.thread == step.thread.into())
        };
        let undone_reads: SmallVec<[_; 2]> =
            self.execution.rules.accesses.iter().filter(is_undone).map(|step| step.site).collect();
        let is_busy = !running.is_empty() || stuck.iter().any(|it| it.timer == Timer::Due);
        let trapped = match is_busy {
            true if self.time.left_for_good == Some(state) => None,
            true => self.cycles_for_ever(state)?,
            false => Some(false),
        };
        let earliest = stuck.iter().filter_map(|it| it.timer.remaining()).min();
        let mut moves = Vec::new();
        if reads_clock && trapped == Some(true) {
            // The spinning threads may be waiting for a time before the earliest deadline.
            moves.push((Move::new(0, Start::Spin), false));
        }
        let is_still = trapped == Some(false);
        self.restore(state);
        let stall_left = self.execution.rules.stall_left(&self.execution.vm);
        // Where nothing could run, the clock gets to the earliest deadline without a stall.
        let (stall, idle) = match earliest {
            Some(idle) if is_still => (Start::Late, idle),
            _ => (Start::Stall, 0),
        };
        for waiting in stuck {
            let (start, is_early) = match waiting.timer {
                Timer::None => continue,
                Timer::Due => (Start::Expire, false),
                timer if is_still && timer.remaining() == earliest => (Start::Expire, false),
                timer if self.execution.rules.may_expire_early(timer) => (Start::Early, true),
                Timer::ShortSleep(nanos)
                    if is_busy && self.may_overtake(state, nanos, stuck, running)? =>
                {
                    (Start::Overtake, true)
                }
                timer if timer.stallable().is_some_and(|it| Some(it - idle) <= stall_left) => {
                    (stall, true)
                }
                _ => continue,
            };
            if is_early && !self.execution.rules.assumptions.is_clock_raced {
                self.execution.rules.assumptions.refine(Refinement::ClockRaced);
            }
            moves.push((Move::new(waiting.thread, start), is_early));
        }
        if moves.iter().any(|(chosen, _)| !matches!(chosen.start, Start::Overtake | Start::Stall)) {
            for site in undone_reads {
                self.execution.rules.assumptions.refine(Refinement::ReadBeforeWait(site));
            }
        }
        if !moves.is_empty() && !self.time.has_passed() {
            self.time.has_passed.store(true, Release);
        }
        Ok(moves)
    }

    /// `Some` if the threads that can move only go round in circles unless the clock moves. It
    /// holds whether they read the clock on the way.
    fn cycles_for_ever(&mut self, state: StateId) -> Result<Option<bool>, Halt> {
        let mut components = std::mem::take(&mut self.time.components);
        let round = usize::from(self.time.has_doubt);
        let (states, instructions) =
            self.time.limits(CYCLE_LIMITS[round], CYCLE_INSTRUCTIONS[round]);
        let (limit, end) = (self.states_of_a_walk(states), self.instructions() + instructions);
        // For each state, the edges found so far and the next thread to try.
        let mut known = FxHashMap::<StateId, (Vec<Edge>, usize)>::default();
        let mut walk = SideSearch::default();
        let trapped = components.component(state, limit, &mut |from, position| {
            walk.heed_budget(self, known.len())?;
            if self.instructions() > end {
                self.time.has_doubt = true;
                return Ok(Some(Edge::Exit));
            }
            let (edges, thread) = known.entry(from).or_default();
            while edges.len() <= position && self.add_timeless_edges(from, *thread, edges)? {
                *thread += 1;
            }
            Ok::<_, Halt>(edges.get(position).copied())
        });
        self.time.components = components;
        self.time.has_doubt |= trapped == Ok(InBottom::Undecided);
        Ok(match trapped? {
            InBottom::Yes { marked } => Some(marked),
            InBottom::No | InBottom::Undecided => None,
        })
    }

    /// Adds a thread's moves that leave the clock alone. Says whether there is such a thread number.
    fn add_timeless_edges(
        &mut self,
        from: StateId,
        thread: usize,
        edges: &mut Vec<Edge>,
    ) -> Result<bool, Halt> {
        self.execution.rules.accesses.clear();
        self.restore(from);
        let Some(status) = self.execution.vm.state.threads.get(thread).map(|it| it.status) else {
            return Ok(false);
        };
        let mut chosen = Move::new(thread, Start::Run);
        while !status.object.is_null() {
            match self.make_move(from, &chosen)? {
                Arrival::Stuck(_) if status.timer == Timer::Due && chosen.start == Start::Run => {
                    chosen.start = Start::Expire;
                    continue;
                }
                Arrival::Stuck(_) => break,
                // Nothing says that a perturbation ever comes.
                _ if self.execution.rules.transition.is_perturbed => {}
                _ if self.execution.rules.transition.is_unsure => {}
                Arrival::State(_) if self.is_for_good(&chosen) => edges.push(Edge::Exit),
                Arrival::State(state) => edges.push(Edge::To {
                    state,
                    marked: self.execution.rules.transition.has_read_clock,
                }),
                Arrival::End | Arrival::Failure(_) => edges.push(Edge::Exit),
            }
            if !chosen.advance_picks(&self.execution.rules.transition) {
                break;
            }
        }
        Ok(true)
    }

    /// Whether the move that has just been made is sure to come, and lies on no cycle. Neither a tick
    /// of the clock nor the end of a thread is ever undone.
    pub(super) fn is_for_good(&self, chosen: &Move) -> bool {
        let transition = &self.execution.rules.transition;
        chosen.start.is_run()
            && !transition.is_perturbed
            && !transition.is_unsure
            && (transition.has_ticked || transition.has_ended_thread)
    }

    /// Whether a short sleep with this much left may end although other threads could run.
    fn may_overtake(
        &mut self,
        state: StateId,
        nanos: u64,
        stuck: &[Stuck],
        running: &[Actor],
    ) -> Result<bool, Halt> {
        self.restore(state);
        if !allows_overtaking(&self.execution, nanos, stuck, running) {
            return Ok(false);
        }
        for &thread in running {
            if self.imminent_timeout(state, thread)?.is_some_and(|timeout| timeout < nanos) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The timeout of the wait that a thread, run alone, begins before the user's code writes
    /// anything shared. Such a wait counts as begun: `future.get(100, MILLISECONDS)` must time out
    /// on a task that sleeps for longer, though the task may fall asleep before `get` is called.
    fn imminent_timeout(&mut self, mut state: StateId, thread: Actor) -> Result<Option<u64>, Halt> {
        let mut path = Vec::new();
        let timeout = loop {
            if let Some(known) = self.time.imminent.get(state, thread) {
                break known;
            }
            if path.len() == IMMINENT_TRANSITIONS || path.contains(&state) {
                break None;
            }
            path.push(state);
            self.execution.rules.accesses.clear();
            let arrival = self.make_move(state, &Move::new(thread.into(), Start::Run))?;
            let status = self.execution.vm.state.threads[usize::from(thread)].status;
            match arrival {
                _ if self.execution.rules.transition.has_user_write || status.object.is_null() => {
                    break None;
                }
                Arrival::State(next) => state = next,
                Arrival::Stuck(Stuck { timer: Timer::Timeout(nanos), .. }) => break Some(nanos),
                _ => break None,
            }
        };
        let settle = |timeout, state| self.time.imminent.settle(state, thread, timeout);
        Ok(path.into_iter().rfold(timeout, settle))
    }
}

/// The part of the rule for a short sleep with this much left that needs no look ahead.
pub fn allows_overtaking(
    execution: &Execution,
    nanos: u64,
    stuck: &[Stuck],
    running: &[Actor],
) -> bool {
    let has_earlier_deadline = |waiting: &Stuck| match waiting.timer {
        Timer::Timeout(left) => left < nanos,
        Timer::Due => !matches!(waiting.blocker, Blocker::Sleep),
        _ => false,
    };
    // The JDK looks once more at what it has waited for, so its wait lasts until it returns.
    let is_timing_out =
        |&thread: &Actor| execution.vm.state.threads[usize::from(thread)].is_timing_out();
    execution.rules.is_in_force(Perturbation::Sleep)
        && execution.vm.state.clock.overtaken + nanos < SECOND
        && !stuck.iter().any(has_earlier_deadline)
        && !running.iter().any(is_timing_out)
}
