//! One virtual machine, and all that can be done to it without the runtime.
//!
//! Nothing here can suspend a thread or tell anybody of an access. So the methods that read or
//! write what the program may share have `raw` in their names. They are right for fresh objects,
//! for immutable ones, for the VM's own bookkeeping, and between two transitions. A native uses
//! those of [`crate::Context`] for all else.

mod arrays;
mod classes;
mod frames;
mod hashes;
mod held_monitors;
mod mirrors;
mod objects;
mod strings;
mod table;
mod threads;
mod throwables;
mod time;

use std::cell::Cell;

pub use arrays::{ARRAY_BASE_OFFSET, element_offset};
pub(crate) use classes::{Element, array_with, split_array};
use hashes::EarlyHashes;
pub use hashes::Hashing;
pub use held_monitors::HeldMonitor;
pub(crate) use objects::static_field;
use rustc_hash::FxHashMap;
use weak_memory::Views;

use crate::class::{FieldRef, LocationId, Target};
use crate::heap::Heap;
use crate::interpreter::Memory;
use crate::launch::Launch;
use crate::memory::{Access, Mode, Order};
use crate::program::Program;
use crate::thread::{Blocker, Clock, Stack, Thread};
use crate::value::Ref;

/// A virtual machine in some state. A clone goes its own way, and shares only the program.
#[derive(Clone)]
pub struct Vm {
    pub program: &'static Program,
    pub state: State,
    pub running: Running,
    pub(crate) caches: Caches,
    pub memory: Memory,
}

/// All that the rest of an execution depends on, while no thread runs.
#[derive(Clone)]
pub struct State {
    pub heap: Heap,
    /// By thread number. The number of a thread that has ended is used again.
    pub threads: Vec<Thread>,
    pub clock: Clock,
    /// The earlier writes that a read may still see, if the runtime keeps any.
    pub views: Views,
    /// Standard output so far, if it is kept.
    pub output: Vec<u8>,
    pub base: Base,
}

/// The part of the state that stops changing when the heap is frozen.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Base {
    pub phase: Phase,
    /// The array behind [`Vm::table_get`].
    pub table: Ref,
    /// Objects that shared tables point to.
    pinned: Vec<Ref>,
    hashes: EarlyHashes,
    /// Somebody has noted the time without making the clock run.
    pub has_early_stamps: bool,
    labels: Vec<(Ref, String)>,
}

/// How far an execution has got.
#[derive(
    Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Phase {
    /// The JDK is starting in a way that must suit every program. See [`crate::Library::boot_key`].
    GenericBoot,
    #[default]
    Boot,
    /// Every execution goes through what happens now, so shared tables may depend on it.
    Prefix,
    /// Other executions may go other ways.
    Branched,
}

/// The thread that runs, or ran last.
#[derive(Clone)]
pub struct Running {
    pub thread: usize,
    /// Its stack, taken out of [`State::threads`] while it runs.
    pub stack: Stack,
    pub blocker: Blocker,
    /// What the outermost frame returned.
    pub result: u64,
    pub instructions: u64,
    /// Counts calls and backward jumps, which any long computation makes.
    pub ticks: u64,
    pub(crate) tick_limit: u64,
    /// What the natives may have cost since the runtime was last asked whether to go on.
    pub(crate) native_effort: usize,
    /// Counts the writes to shared objects, whether or not the runtime sees them.
    pub shared_writes: u64,
    pub watched_reads: WatchedReads,
}

/// The reads of shared objects that the runtime wants to see. The dispatch loop makes the others
/// without a call.
#[derive(Clone, Default)]
pub struct WatchedReads {
    pub all: bool,
    /// The runtime's own note of whether that is to hold in every transition.
    pub is_all_lasting: bool,
    /// The runtime also does without the plain accesses, even the writes, at [`Watch::Ordered`].
    pub is_sparing: bool,
    locations: Vec<Watch>,
}

/// Which reads of a location the runtime wants.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watch {
    #[default]
    None,
    /// Those in a mode other than plain, and the rest unless it is [`WatchedReads::is_sparing`].
    Ordered,
    All,
}

/// What only spares a lookup.
#[derive(Clone)]
pub(crate) struct Caches {
    /// The entries of `Program::targets` that this VM has used, which it reads without a lock.
    pub targets: FxHashMap<(u32, u32), &'static Target>,
    /// The fields that natives have lately named, each with the id of the class asked.
    fields: Vec<Cell<Option<(u32, FieldRef)>>>,
}

impl Vm {
    pub(crate) fn new(program: &'static Program, phase: Phase) -> Self {
        let state = State {
            heap: Heap::new(program),
            threads: Vec::new(),
            clock: Clock::default(),
            views: Views::default(),
            output: Vec::new(),
            base: Base { phase, ..Base::default() },
        };
        let running = Running {
            thread: 0,
            stack: Stack::default(),
            blocker: Blocker::Sleep,
            result: 0,
            instructions: 0,
            ticks: 0,
            tick_limit: u64::MAX,
            native_effort: 0,
            shared_writes: 0,
            watched_reads: WatchedReads::default(),
        };
        let caches = Caches { targets: FxHashMap::default(), fields: vec![Cell::new(None); 512] };
        let mut vm = Self { program, state, running, caches, memory: Memory::default() };
        vm.state.base.table = vm.new_table();
        vm.state.base.pinned.push(vm.state.base.table);
        vm
    }

    pub fn launch(&self) -> &'static Launch {
        self.program.launch
    }

    /// The feature release of the JDK, such as 21.
    pub fn jdk_release(&self) -> u16 {
        self.launch().jdk.release()
    }

    /// Whether the JDK is starting in a way that must suit every program.
    pub fn defers_launch(&self) -> bool {
        self.state.base.phase == Phase::GenericBoot
    }

    /// Whether the JDK has started, and the program is running.
    pub fn is_booted(&self) -> bool {
        self.state.base.phase > Phase::Boot
    }

    pub fn has_branched(&self) -> bool {
        self.state.base.phase == Phase::Branched
    }

    /// Ends the running thread's ticks at its next call or backward jump.
    pub fn cut_ticks_short(&mut self) {
        self.running.tick_limit = 0;
    }

    /// Marks an object that the boot has made, so that the runtime can recognise it.
    pub fn label(&mut self, object: Ref, label: &str) {
        assert!(!self.is_booted(), "labels are no part of a stored state");
        self.state.base.labels.push((object, label.to_owned()));
        self.state.base.pinned.push(object);
    }

    #[inline]
    pub fn label_of(&self, object: Ref) -> Option<&str> {
        self.state.base.labels.iter().find(|it| it.0 == object).map(|it| it.1.as_str())
    }

    /// Makes every object so far part of the base, against which the heap logs its changes.
    pub fn freeze_heap(&mut self) {
        let State { heap, base, .. } = &mut self.state;
        heap.freeze(|| base.hashes.next());
    }

    /// The objects that the threads and the VM hold, but for the stack of a thread that is running.
    pub fn roots(&self) -> Vec<Ref> {
        let mut roots = self.state.base.pinned.clone();
        for thread in &self.state.threads {
            roots.extend(thread.status.references());
            for depth in 0..thread.stack.frames.len() {
                thread.stack.for_each_reference(depth, |object| roots.push(object));
            }
        }
        roots
    }

    /// Those, and the objects whose addresses a collection must not give away either.
    pub fn roots_of_collection(&self) -> Vec<Ref> {
        let mut roots = self.roots();
        roots.extend(self.state.views.addresses().map(Ref));
        roots
    }

    /// The numbers of the threads that are alive.
    pub fn living_numbers(&self) -> impl Iterator<Item = u16> {
        (0..).zip(&self.state.threads).filter(|it| it.1.is_alive()).map(|it| it.0)
    }
}

impl WatchedReads {
    /// For a plain read, or one of a volatile field.
    #[inline(always)]
    pub fn contains(&self, location: LocationId) -> bool {
        self.all || self.watch(location) as u8 > u8::from(self.is_sparing)
    }

    #[inline(always)]
    pub(crate) fn wants(&self, &Access { location, mode, order, .. }: &Access) -> bool {
        match self.watch(location) {
            Watch::None => self.all || mode == Mode::Write,
            Watch::Ordered => self.all || !self.is_sparing || order != Order::Plain,
            Watch::All => true,
        }
    }

    /// For a plain access, or one to a volatile field.
    #[inline(always)]
    pub(crate) fn wants_plain(&self, location: LocationId, mode: Mode) -> bool {
        self.contains(location) || mode == Mode::Write && self.watch(location) == Watch::None
    }

    pub fn insert(&mut self, location: LocationId, watch: Watch) {
        if self.locations.len() <= location as usize {
            self.locations.resize(location as usize + 1, Watch::None);
        }
        let known = &mut self.locations[location as usize];
        *known = watch.max(*known);
    }

    #[inline(always)]
    fn watch(&self, location: LocationId) -> Watch {
        self.locations.get(location as usize).copied().unwrap_or_default()
    }
}
