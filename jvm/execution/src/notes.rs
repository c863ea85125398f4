//! What executions show besides their end. It is no part of the state, and only grows.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use vm::ThrowableReport;

use crate::grading::Grading;
use crate::perturbation::Perturbations;
use crate::reordered::Reorderable;

#[derive(Clone, Default)]
pub struct Notes {
    pub premises: BTreeSet<Premise>,
    /// The perturbations that could have made a difference, whether or not they are allowed.
    pub occasions: Perturbations,
    /// A draw has had more values than were tried.
    pub has_left_out_values: bool,
    /// The program has stated a scheduling policy, and that has kept a thread from moving.
    pub has_policy: bool,
    pub has_vetoed: bool,
    /// What has been seen to race, or to be accessed in a weak mode.
    pub reorderable: FxHashSet<Reorderable>,
    /// Two threads have been about to make accesses that race, in anybody's code.
    pub has_conflict: bool,
    /// A read has gone without a choice that [`Reorderable::Reads`] would give it.
    pub has_kept_reads_in_order: bool,
    /// Deadlines have come nearer during the search.
    pub has_time_passed: bool,
    pub has_started_thread: bool,
    /// Failures that went into a `Future` which nobody read.
    pub swallowed: Vec<ThrowableReport>,
    pub grading: Grading,
}

/// Something that Heddle fixes and a real JVM does not, and that the program touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Premise {
    IdentityHashes,
    RandomSeeds,
    /// Those of `Set.of`, of folders and of reflected members.
    Orders,
    Processors,
    VirtualThreads,
    Clock,
    WeakReferences,
    Finalizers,
    /// The program asks how much memory there is, or needs much of the heap or of a stack.
    MemorySizes,
    /// That from `Unsafe.allocateMemory`.
    ZeroedMemory,
    ModuleBoundaries,
    /// The program defines classes, which are not verified in full.
    DefinedClasses,
    /// That of `Math.sin` and its like.
    Rounding,
    /// An agent has redefined a class while another thread was alive.
    Redefinitions,
    /// A library waits by polling between short sleeps.
    Polls,
    /// The program has the loopback network to itself.
    Network,
    /// A thread has looked at another's stack.
    Stacks,
    WeakCompareAndSet,
    /// A read could have seen a write that was no longer kept.
    RecentWrites,
    /// A plain access to a `long`, a `double` or several elements races.
    Untorn,
    /// An access has covered bytes that could be stale for one of another width.
    OneWidth,
    /// A timed wait occurred, so the timeout mode matters.
    TimeoutMode,
    /// A thread slept while another was alive.
    SleepOrder,
    AtomicBlocks,
    /// What a `ForkJoinPool` does between two tasks has run without a switch.
    ForkJoinRegions,
    /// A protocol was declared when other threads could already call its object.
    LateProtocols,
    /// Two of the JDK's initialisers need each other, and have run as one step.
    InitializerCycle,
    /// A repeated test has not run all its repetitions.
    Repetitions,
    FixedSetUp,
    /// An execution has ended while a daemon that its test has left behind may wait for some time.
    Daemons,
    /// One of the user's has been called. These are internal names.
    Model {
        model: &'static str,
        target: &'static str,
    },
}

impl Notes {
    pub fn absorb(&mut self, other: Self) {
        let Self {
            premises,
            occasions,
            has_left_out_values,
            has_policy,
            has_vetoed,
            reorderable,
            has_conflict,
            has_kept_reads_in_order,
            has_time_passed,
            has_started_thread,
            swallowed,
            grading,
        } = other;
        self.premises.extend(premises);
        self.occasions = self.occasions | occasions;
        self.has_left_out_values |= has_left_out_values;
        self.has_policy |= has_policy;
        self.has_vetoed |= has_vetoed;
        self.reorderable.extend(reorderable);
        self.has_kept_reads_in_order |= has_kept_reads_in_order;
        self.has_conflict |= has_conflict;
        self.has_time_passed |= has_time_passed;
        self.has_started_thread |= has_started_thread;
        swallowed.into_iter().for_each(|report| self.add_swallowed(report));
        self.grading.absorb(grading);
    }

    pub fn add_swallowed(&mut self, report: ThrowableReport) {
        if !self.swallowed.iter().any(|known| known.stack == report.stack) {
            self.swallowed.push(report);
        }
    }
}
