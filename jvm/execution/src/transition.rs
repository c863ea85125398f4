//! A transition: what one thread does between two states.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use vm::frame_flags::FrameFlags;
use vm::{Heap, Lock, Ref, Wakeup};

use crate::additions::Section;
use crate::assumptions::Site;
use crate::perturbation::Perturbation;
use crate::properties::Statement;

/// A transition ends after this many ticks, so that a thread which computes for ever hides no other.
pub const MAX_TRANSITION_TICKS: u64 = 1 << 22;

/// One way to leave a state.
#[derive(Clone, Debug, Default)]
pub struct Move {
    pub thread: u16,
    pub start: Start,
    /// The answers to its data choices. Those that it lacks are zero.
    pub picks: SmallVec<[u16; 2]>,
    /// The thread only waits for time to pass, so its reads of the clock take none.
    pub is_polling: bool,
}

/// How a transition begins. Traces store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    #[default]
    Run,
    /// The thread's wait ends for no reason.
    Spurious,
    /// The clock moves to the thread's deadline, and its wait ends.
    Expire,
    /// The same for a short sleep, while other threads could run.
    Overtake,
    /// The same for any wait, while the other threads stall.
    Stall,
    /// The same where nothing could run before an earlier deadline, so only the rest is a stall.
    Late,
    /// The same for a timed wait that may expire at any moment.
    Early,
    /// The clock moves because threads spin on it. No thread runs.
    Spin,
}

impl Start {
    pub fn is_run(&self) -> bool {
        *self == Self::Run
    }

    pub fn perturbation(self) -> Option<Perturbation> {
        match self {
            Self::Run | Self::Expire | Self::Spin => None,
            Self::Spurious => Some(Perturbation::SpuriousWakeup),
            Self::Overtake => Some(Perturbation::Sleep),
            Self::Stall | Self::Late => Some(Perturbation::Stall),
            Self::Early => Some(Perturbation::Timeout),
        }
    }

    pub fn is_perturbation(self) -> bool {
        self.perturbation().is_some()
    }
}

/// How far the running transition has got.
#[derive(Clone, Default)]
pub struct Transition {
    pub(crate) stage: Stage,
    /// The lock that it has acquired, unless it has also made that.
    pub lock: Option<Lock>,
    /// Those that it has taken as uncontended ones, and still holds.
    pub(crate) uncontended_locks: SmallVec<[Lock; 2]>,
    /// The site of the last operation that it has taken for uncontended.
    pub(crate) uncontended_site: Option<Site>,
    /// The operations that it has gone on over, as they were uncontended or it ran solo.
    pub(crate) merged: usize,
    /// The block of commuting additions that it is in. No state lies inside one.
    pub(crate) section: Option<Section>,
    /// The instruction whose update is an addition.
    pub(crate) adds_at: u64,
    /// An atomic region has begun, and may go on.
    pub(crate) is_region_open: bool,
    /// The frame that called that region, and its `FRAMEWORK` flag. A region that has called the
    /// user's code must not go on inside one that this code has opened.
    pub(crate) region_owner: (Option<usize>, FrameFlags),
    /// The instruction that was last let through. It may not pause again.
    pub(crate) last_passed: u64,
    /// The VM's count of instructions when it began.
    pub(crate) began_at: u64,
    pub(crate) company: Company,
    /// It has done something that cannot be put off. A thread that blocks without having done so
    /// counts as unable to move.
    pub has_progressed: bool,
    /// Pause instead, because it only serves to see whether the thread can move.
    pub(crate) is_probe: bool,
    /// The same, and pause before a plain access too.
    pub(crate) is_strict_probe: bool,
    pub has_read_clock: bool,
    pub(crate) clock_reads: u32,
    /// See [`Move::is_polling`]. Otherwise a read of the user's has taken time.
    pub is_polling: bool,
    pub has_ticked: bool,
    pub(crate) has_plain_access: bool,
    pub has_ended_thread: bool,
    pub(crate) has_started_timer: bool,
    /// Deadlines have come nearer while it ran.
    pub has_moved_timers: bool,
    /// It has begun with a perturbation, or chosen one where a plain execution would not have.
    pub is_perturbed: bool,
    /// A read has seen a write that it need never see, however often it is repeated.
    pub is_unsure: bool,
    /// That write was a stale one, which the read cannot go on seeing for ever.
    pub is_transient: bool,
    /// It only tries out what a wake-up for no reason would lead to.
    pub(crate) is_trial: bool,
    /// Where in the arena its objects begin.
    pub(crate) first_fresh_word: usize,
    /// The user's code has written to a shared object.
    pub has_user_write: bool,
    /// It has written in an atomic region or taken a modelled lock. In the real code, that can make
    /// another thread's operation start over.
    pub has_contended: bool,
    /// How the thread's wait is to end.
    pub(crate) wakeup: Option<Wakeup>,
    /// The execution ends in place of that wait.
    pub(crate) is_past_end: bool,
    /// Its thread is a virtual one that may first need a carrier.
    pub(crate) is_mounting: bool,
    /// What `getState` showed before it.
    pub(crate) shown_status: u32,
    /// The answers to give to its data choices, each with its number of alternatives.
    pub(crate) picks: SmallVec<[(u16, u16); 2]>,
    pub(crate) picks_made: usize,
    /// How many atomic blocks the thread is in. No state lies inside one.
    pub atomic_depth: u32,
    /// It is testing the condition of a `Verify.await`, which sees the latest writes.
    pub(crate) is_awaiting: bool,
    /// It has changed what predicates see, so it ends before it changes anything else.
    pub(crate) is_evaluation_due: bool,
    /// A false `Verify.assume` has ended the execution.
    pub is_dropped: bool,
    /// This is no thread's transition, but the evaluation of a predicate.
    pub(crate) evaluating: Option<Statement>,
}

/// The other threads, as far as they can make a transition end.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Company {
    #[default]
    Rivals,
    /// All were blocked when it began, so it runs solo.
    Bystanders,
    Nobody,
}

/// The parts of a transition, in their order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Stage {
    #[default]
    Start,
    Acquired,
    Committed,
}

impl Move {
    pub fn new(thread: usize, start: Start) -> Self {
        Self { thread: thread as u16, start, ..Self::default() }
    }

    /// Becomes the move with the next answers to the data choices that it has just made, if any.
    pub fn advance_picks(&mut self, made: &Transition) -> bool {
        let made = &made.picks[..made.picks_made];
        let Some(last_open) = made.iter().rposition(|&(pick, count)| pick + 1 < count) else {
            return false;
        };
        self.picks = made[..=last_open].iter().map(|made| made.0).collect();
        self.picks[last_open] += 1;
        true
    }
}

impl Transition {
    /// One of `count` alternatives, as the move says, or else as `otherwise` does.
    pub(crate) fn choose(&mut self, count: usize, otherwise: impl FnOnce() -> usize) -> usize {
        // A transition must pause between two choices, or a loop would make endlessly many.
        self.company = Company::Rivals;
        if self.picks_made == self.picks.len() {
            self.picks.push((otherwise() as u16, 0));
        }
        let pick = &mut self.picks[self.picks_made];
        self.picks_made += 1;
        pick.1 = count as u16;
        usize::from(pick.0).min(count - 1)
    }

    /// Lets the transition end where it would if the blocked threads could move.
    #[inline]
    pub(crate) fn end_solo(&mut self) {
        if self.company == Company::Bystanders {
            self.company = Company::Rivals;
        }
    }

    /// The answers that its data choices have got.
    pub fn picks(&self) -> impl Iterator<Item = u16> {
        self.picks[..self.picks_made].iter().map(|&(pick, count)| pick.min(count.saturating_sub(1)))
    }

    /// Whether the object was made in this transition.
    #[inline]
    pub(crate) fn has_made(&self, heap: &Heap, object: Ref) -> bool {
        !heap.is_base(object) && heap.slot(object).start as usize >= self.first_fresh_word
    }
}
