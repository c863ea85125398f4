//! One execution of a program.

use std::cell::Cell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::check::{Allowance, EffectLog, Histories, Knowledge, Machines, Observer, Turn};
use crate::coverage::Branches;
use crate::guide::Hints;
use crate::heap::Heap;
use crate::inspect::RecorderSlot;
use crate::interpreter::Target;
use crate::program::Program;
use crate::report::{Assumption, ThrowableReport};
use crate::thread::{Blocker, Clock, Stack, Thread};
use crate::trap::Stop;
use crate::{FieldRef, Launch, Outcome, Ref, Semantics, Shortcut, Trap};

/// A virtual machine in some state.
#[derive(Clone)]
pub struct Vm {
    pub(crate) program: &'static Program,
    pub(crate) semantics: Semantics,

    // The state.
    pub(crate) heap: Heap,
    /// By thread number. The number of a thread that has ended is used again.
    pub(crate) threads: Vec<Thread>,
    pub(crate) clock: Clock,
    /// Standard output so far, if it is kept.
    pub(crate) output: Vec<u8>,

    // Fixed by the freeze.
    pub(crate) table: Ref,
    /// Objects that shared tables point to.
    pub(crate) pinned: Vec<Ref>,
    pub(crate) early_hashes: u32,
    /// A time was stamped before the freeze, so the clock must run if stamps are read.
    pub(crate) has_early_stamps: bool,
    /// Locking one of these objects revokes its shortcut.
    pub(crate) tripwires: Vec<(Ref, Shortcut)>,

    // The running thread.
    pub(crate) current: usize,
    /// Its stack, taken out of `threads` while it runs.
    pub(crate) stack: Stack,
    pub(crate) blocker: Blocker,
    /// What the outermost frame returned.
    pub(crate) result: u64,
    pub(crate) instructions: u64,
    /// Counts calls and backward jumps, which any long computation makes.
    pub(crate) ticks: u64,
    pub(crate) tick_limit: u64,

    /// The entries of `Program::targets` that this VM has used, which it reads without a lock.
    pub(crate) recent_targets: FxHashMap<(u32, u32), &'static Target>,
    /// The fields that natives have lately named, each with the id of the class asked.
    pub(crate) recent_fields: Vec<Cell<Option<(u32, FieldRef)>>>,

    /// The JDK is starting without knowing the program. See [`crate::Library::boot_key`].
    pub(crate) defers_launch: bool,
    pub(crate) is_booted: bool,
    /// Every execution goes through what happens now, so shared tables may depend on it.
    pub(crate) is_prefix: bool,
    pub(crate) purpose: Purpose,
    /// The test that this copy of a suite runs.
    pub(crate) test: Option<crate::TestRun>,
    pub(crate) turn: Turn,
    pub(crate) effects: EffectLog,
    pub(crate) allowance: Allowance,
    pub(crate) branches: Branches,
    pub(crate) hints: Hints,
    pub(crate) histories: Histories,
    pub(crate) machines: Machines,
    pub(crate) knowledge: Knowledge,
    pub(crate) observer: Option<Box<Observer>>,
    pub(crate) recorder: RecorderSlot,
    pub(crate) assumptions: BTreeSet<Assumption>,
    pub(crate) has_relaxed_access: bool,
    pub(crate) swallowed: Vec<ThrowableReport>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// One schedule, with the host's standard streams.
    Run,
    /// One schedule without them, in which JUnit finds tests.
    Listing,
    Check {
        keeps_output: bool,
    },
}

/// How far from the user's code a use of something still counts as the user's.
const NEAR_FRAMES: usize = 4;

impl Vm {
    pub(crate) fn new(program: &'static Program, semantics: Semantics, purpose: Purpose) -> Self {
        let mut vm = Self {
            program,
            semantics,
            heap: Heap::new(program),
            threads: Vec::new(),
            clock: Clock::default(),
            output: Vec::new(),
            table: Ref::NULL,
            pinned: Vec::new(),
            early_hashes: 0,
            has_early_stamps: false,
            tripwires: Vec::new(),
            current: 0,
            stack: Stack::default(),
            blocker: Blocker::Sleep,
            result: 0,
            instructions: 0,
            ticks: 0,
            tick_limit: u64::MAX,
            recent_targets: FxHashMap::default(),
            recent_fields: vec![Cell::new(None); 512],
            defers_launch: false,
            is_booted: false,
            is_prefix: true,
            purpose,
            test: None,
            turn: Turn::default(),
            effects: EffectLog::default(),
            allowance: Allowance::default(),
            branches: Branches::default(),
            hints: Hints::default(),
            histories: Histories::default(),
            machines: Machines::default(),
            knowledge: Knowledge::default(),
            observer: None,
            recorder: RecorderSlot::default(),
            assumptions: BTreeSet::new(),
            has_relaxed_access: false,
            swallowed: Vec::new(),
        };
        vm.table = vm.new_table();
        vm.pinned.push(vm.table);
        vm
    }

    pub fn launch(&self) -> &'static Launch {
        self.program.launch
    }

    /// The feature release of the JDK, such as 21.
    pub fn jdk_release(&self) -> u16 {
        self.launch().jdk.release()
    }

    /// Whether the JDK has started, and the program is running.
    pub fn is_booted(&self) -> bool {
        self.is_booted
    }

    /// Whether this is `heddle run`, the only kind of execution that may read standard input.
    pub fn is_plain_run(&self) -> bool {
        self.purpose == Purpose::Run
    }

    /// Whether the threads simply take turns, and no search will follow.
    pub fn has_one_schedule(&self) -> bool {
        !matches!(self.purpose, Purpose::Check { .. })
    }

    /// Whether standard output is part of the state, as `--outcomes` needs.
    pub fn keeps_output(&self) -> bool {
        self.purpose == Purpose::Check { keeps_output: true }
    }

    /// Whether states are being compared, so that a cache which a native fills would split them.
    pub fn is_searching(&self) -> bool {
        self.heap.is_frozen() && !self.has_one_schedule()
    }

    /// The trap that ends the program, once other threads have had their chance to go first.
    pub fn halt(&mut self, status: i32) -> Outcome<Trap> {
        self.end_prefix()?;
        self.visible_step()?;
        self.narrate(|_| "ends the program".to_owned());
        Ok(Trap::stop(Stop::Halted(status)))
    }

    /// [`Vm::halt`], where the program has really ended, and not just the search's interest in it.
    pub fn exit(&mut self, status: i32) -> Outcome<Trap> {
        let halt = self.halt(status)?;
        if !self.has_test_ended() {
            self.finish_protocols()?;
        }
        Ok(halt)
    }

    /// Notes an assertion error that the program has ended without looking at.
    pub fn warn_of_swallowed(&mut self, throwable: Ref) {
        let report = self.describe_throwable(throwable, &self.summarize_throwable(throwable));
        self.note_swallowed(report);
    }

    pub(crate) fn note_swallowed(&mut self, report: ThrowableReport) {
        if !self.swallowed.iter().any(|known| known.stack == report.stack) {
            self.swallowed.push(report);
        }
    }

    pub fn has_spurious_wakeups(&self) -> bool {
        self.semantics.spurious_wakeups
    }

    /// Whether a timed wait may expire while other threads could move.
    pub fn times_out_at_any_moment(&self) -> bool {
        self.semantics.timeouts == crate::Timeouts::Any
    }

    /// Before the freeze, hands what the running native is about to do over to the search.
    pub fn end_prefix(&self) -> Outcome<()> {
        if self.heap.is_frozen() || self.has_one_schedule() {
            Ok(())
        } else {
            Err(Trap::stop(Stop::EndOfPrefix))
        }
    }

    /// Notes that the result rests on an assumption, if the user's code is what asked for it.
    pub fn note(&mut self, assumption: Assumption) {
        if self.is_booted && !self.assumptions.contains(&assumption) && self.is_near_user_code() {
            self.assumptions.insert(assumption);
        }
    }

    /// Notes an opaque, acquire or release access, if the user's code is what makes it.
    pub(crate) fn note_relaxed_access(&mut self) {
        if !self.has_relaxed_access {
            self.has_relaxed_access = self.accessing_code().is_some_and(|it| it.class.is_user_code);
        }
    }

    fn is_near_user_code(&self) -> bool {
        let classes = self.stack.frames.iter().rev().map(|frame| frame.body.method.class);
        let mut near = classes.filter(|class| !class.is_hidden()).take(NEAR_FRAMES);
        !self.is_in_step() && near.any(|class| class.is_user_code)
    }

    /// The objects that the threads and the VM hold, for the collector.
    pub(crate) fn roots(&self) -> Vec<Ref> {
        let mut roots = self.pinned.clone();
        for thread in &self.threads {
            roots.extend(thread.status.references());
            for depth in 0..thread.stack.frames.len() {
                thread.stack.for_each_reference(depth, |object| roots.push(object));
            }
        }
        roots
    }

    pub(crate) fn collect_garbage(&mut self) {
        let roots = self.roots();
        // A plain run has a frozen heap once it has stated a property.
        let was_frozen = self.heap.thaw();
        self.record_around_collection(|vm| vm.heap.collect(roots));
        if was_frozen {
            self.freeze_heap();
        }
    }
}
