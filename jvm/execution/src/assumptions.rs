//! What the reduction assumes about the program, and how that is refined.
//!
//! A pass of the search checks every assumption that it makes. When one fails, a refinement is kept
//! and the search starts over. Refinements only add up, so the restarts end.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use vm::{ClassRef, Frame, Location, LocationId, Program, Vm, Watch};

use crate::additions::Additions;
use crate::contention::Contention;
use crate::failures::Unavoidable;
use crate::reordered::Reordered;
use crate::slicing::Slicing;

/// A way to save states that is exact until the program does some particular thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assumption {
    /// Traces store it, so it never changes.
    name: &'static str,
    /// Whether it is made even with the reduction off, because it merges no interleavings.
    is_always_made: bool,
}

/// Those that the rules make themselves. A library's models have theirs.
impl Assumption {
    /// Nothing but `join` can tell when a thread ends, so its end needs no switch before it.
    pub const UNOBSERVED_THREAD_ENDS: Self = Self::reduction("unobserved-thread-ends");
    /// No thread is interrupted.
    pub const NO_INTERRUPTS: Self = Self::reduction("no-interrupts");
    /// Nobody asks a thread for its state, so coming to rest is no transition.
    pub const UNOBSERVED_THREAD_STATES: Self = Self::always("unobserved-thread-states");
    /// No bulk copy races, so each can be one access.
    pub const ATOMIC_COPIES: Self = Self::always("atomic-copies");
    /// The program changes no global setting that the JDK's class initialisers read, so those can
    /// run before the search.
    pub const FIXED_SETTINGS: Self = Self::always("fixed-settings");
    /// No class is defined in a built-in loader during the search, so it does not matter when a
    /// thread asks such a loader for one.
    pub const NO_LATE_CLASSES: Self = Self::always("no-late-classes");
    /// No protocol is declared during the search, so the first state tells whether there are any.
    pub const NO_LATE_PROTOCOLS: Self = Self::always("no-late-protocols");
    /// Nobody reads a time stamp during the search, so those made there need no clock.
    pub const UNREAD_STAMPS: Self = Self::always("unread-time-stamps");
    /// Only hash tables ask for the identity hashes of new objects, so those may soon repeat.
    pub const UNSEEN_HASHES: Self = Self::always("unseen-hashes");
    /// Nobody calls `System.gc` during the search, so an object with a finalizer is plain garbage.
    pub const NO_EXPLICIT_GC: Self = Self::always("no-explicit-gc");
    /// No virtual thread is pinned for long, so each finds a carrier.
    pub const FREE_CARRIERS: Self = Self::always("free-carriers");
    /// No failure lies unread in a future when a test returns or later, so nothing need wait for the
    /// threads that it leaves behind.
    pub const NO_UNREAD_FAILURES: Self = Self::always("no-unread-failures");
    /// No code but the JDK's has a fence, so nothing need be kept for one.
    pub const NO_FENCES: Self = Self::always("no-fences");
    /// No race lies hidden behind the order of two additions, so they may commute.
    pub const COMMUTING_ADDITIONS: Self = Self::always("commuting-additions");
    /// Synchronisation at some site meets no other thread's. It is checked for each by itself.
    pub const UNCONTENDED: Self = Self::always("uncontended");
    /// Nothing depends on the fields that are sliced. It is checked for each by itself.
    pub const IDLE_FIELDS: Self = Self::always("idle-fields");
    /// No threads are symmetric. Who is blocked could differ between their arrangements.
    pub const SOLO_RUNS: Self = Self::always("solo-runs");
    /// No race is hidden behind a state that another subsumes.
    pub const SUBSUMPTION: Self = Self::always("subsumption");
    /// Symmetric threads are seldom told apart while they run.
    pub const SYMMETRIC_THREADS: Self = Self::always("like-threads");
}

impl Assumption {
    /// One that `--no-reduction` does without.
    pub const fn reduction(name: &'static str) -> Self {
        Self { name, is_always_made: false }
    }

    pub const fn always(name: &'static str) -> Self {
        Self { name, is_always_made: true }
    }

    pub const fn name(self) -> &'static str {
        self.name
    }
}

/// A place in register code: a method's id and an op.
pub type Site = (u32, u32);

#[inline]
pub(crate) fn site_of(frame: &Frame) -> Site {
    (frame.body.method.id, frame.pc)
}

/// All that one pass assumes. The default assumes the least.
#[derive(Clone, Default)]
pub struct Assumptions {
    /// A transition goes on over accesses that do not race.
    pub is_reducing: bool,
    /// The named assumptions that merge interleavings are made.
    pub uses_models: bool,
    /// A transition goes on while all other threads are blocked.
    pub may_run_solo: bool,
    pub named: Named,
    /// The names of those that some pass has relied on.
    pub used: Vec<&'static str>,
    /// [`WRITTEN`], [`RACY`], [`OBSERVED`] and [`INITIALIZED`] for each location.
    locations: Vec<u8>,
    /// Arrays of one class have too little in common, so their races are known by instruction.
    racy_sites: FxHashSet<Site>,
    /// The plain reads that a thread has made on its way into a wait while the clock moved.
    reads_before_waits: FxHashSet<Site>,
    /// The clock can move while a thread is running.
    pub is_clock_raced: bool,
    /// The user's code reads the clock, which may then jump by all the stall that is left.
    pub may_stall_at_reads: bool,
    /// A thread looks at another's stack, so each line of the user's code is a place to switch.
    pub are_stacks_observed: bool,
    /// The collector looks at what can be reached, so it matters when a reference is dropped.
    pub is_reachability_observed: bool,
    /// A thread waits for its turn all along a cycle on which others contend in the library.
    pub may_starve: bool,
    /// Some execution states a property, or even a temporal formula.
    pub has_predicates: bool,
    pub has_formulas: bool,
    /// A predicate takes a lock, or asks a native about other threads.
    pub is_synchronization_observed: bool,
    /// Strings that the program interns and that are literals too, so the literal must come first.
    pub early_literals: Vec<Vec<u16>>,
    /// The other strings that it has interned after the freeze.
    pub interned: FxHashSet<Vec<u16>>,
    /// The program can end, and seems to have a state from which it cannot.
    pub may_hang: bool,
    pub unavoidable: Unavoidable,
    pub reordered: Reordered,
    pub additions: Additions,
    pub contention: Contention,
    pub slicing: Slicing,
    /// Not yet in force, as a pass must not change its rules.
    pub pending: Vec<Refinement>,
}

/// Which of the named assumptions are made.
#[derive(Clone)]
pub enum Named {
    AllBut(Vec<&'static str>),
    /// Those of a trace.
    Only(BTreeSet<String>),
}

impl Default for Named {
    fn default() -> Self {
        Self::AllBut(Vec::new())
    }
}

/// Something that has been seen, and that the assumptions ruled out.
#[derive(Clone, Debug, PartialEq)]
pub enum Refinement {
    Written(LocationId),
    /// It comes with that, if a class initialiser has made the write.
    Initialized(LocationId),
    RacyField(LocationId),
    RacyElement(LocationId, Site),
    ReadBeforeWait(Site),
    ClockRaced,
    StallAtRead,
    StacksObserved,
    ReachabilityObserved,
    Starvation,
    Predicates,
    Formulas,
    Observed(LocationId),
    SynchronizationObserved,
    Invalidated(Assumption),
    /// A class of the JDK, or a self-contained one of a library, is initialised during the search.
    LateClass(ClassRef),
    EarlyLiteral(Vec<u16>),
    /// An execution has ended without a failure that was [`Unavoidable`], so those with it fail.
    AvoidableFailure,
    Hang,
    /// A thread seems to run solo for ever, or does so for long from many states.
    CostlySolo,
    /// Reads may see the earlier writes of more locations than the pass has let them.
    Reorderable,
    /// The program has a `synchronized` block that only adds.
    Sections,
    /// Something can tell when the addition at this site is made.
    OrderedAddition(Site),
    /// The volatile access or the lock at this site can meet another thread's.
    Contended(Site),
    /// Nothing seems to depend on the field, or something does after all.
    Sliced(LocationId),
    Needed(LocationId),
}

/// Somebody writes the location in a shared object.
const WRITTEN: u8 = 1;
const RACY: u8 = 2;
/// A predicate reads it.
const OBSERVED: u8 = 4;
/// Perhaps only a class initialiser writes it.
const INITIALIZED: u8 = 8;

impl Assumptions {
    /// Whether this one is made.
    #[inline]
    pub fn include(&self, assumption: Assumption) -> bool {
        match &self.named {
            Named::AllBut(invalid) => {
                (self.uses_models || assumption.is_always_made)
                    && !invalid.contains(&assumption.name)
            }
            Named::Only(made) => made.contains(assumption.name),
        }
    }

    /// [`Assumptions::include`], for an execution that goes by the answer.
    #[inline]
    pub fn rely_on(&mut self, assumption: Assumption) -> bool {
        let is_made = self.include(assumption);
        if is_made {
            self.note_use(assumption.name);
        }
        is_made
    }

    #[inline]
    pub fn allows_solo_runs(&self) -> bool {
        self.may_run_solo
            && (self.include(Assumption::SOLO_RUNS) || !self.include(Assumption::SYMMETRIC_THREADS))
    }

    /// Whether they are given, and not the search's to refine.
    pub fn are_of_trace(&self) -> bool {
        matches!(self.named, Named::Only(_))
    }

    /// Whether reads of the location are taken to see the same for ever.
    #[inline(always)]
    pub fn is_constant(&self, location: LocationId) -> bool {
        self.is_reducing && self.flags(location) & WRITTEN == 0
    }

    #[inline(always)]
    pub fn is_observed(&self, location: LocationId) -> bool {
        self.flags(location) & OBSERVED != 0
    }

    /// `site` is given for an array element.
    #[inline]
    pub fn is_racy(&self, location: LocationId, site: Option<Site>) -> bool {
        self.flags(location) & RACY != 0 && site.is_none_or(|it| self.racy_sites.contains(&it))
    }

    /// A transition that only reads and then blocks is undone, and so reads again later. One that
    /// makes this read must not be, or it could see what happens after a deadline.
    #[inline]
    pub fn is_read_before_wait(&self, site: Site) -> bool {
        !self.reads_before_waits.is_empty() && self.reads_before_waits.contains(&site)
    }

    /// Whether this pass may have undone a read of that kind.
    pub fn may_have_delayed_read(&self) -> bool {
        use Refinement::{ReadBeforeWait, Written};
        self.pending.iter().any(|it| matches!(it, Written(_) | ReadBeforeWait(_)))
    }

    /// Whether a location that was taken for constant has been written. Its reads have gone unseen,
    /// and may order what seems to race.
    pub(crate) fn may_have_missed_reads(&self) -> bool {
        self.pending.iter().any(|it| matches!(it, Refinement::Written(_)))
    }

    /// See [`Slicing::write`]. A field whose reads go unseen would seem idle, whatever they are for.
    pub(crate) fn write_to_slice(&mut self, program: &Program, to: LocationId, value: u64) -> bool {
        (!self.is_constant(to) || self.are_of_trace()) && self.slicing.write(program, to, value)
    }

    /// Keeps a refinement for the next pass.
    pub fn refine(&mut self, refinement: Refinement) {
        if !self.pending.contains(&refinement) {
            self.pending.push(refinement);
        }
    }

    /// For a write to a location that is taken for constant.
    #[cold]
    pub(crate) fn note_write(&mut self, vm: &Vm, location: LocationId) {
        if !self.pending.contains(&Refinement::Written(location)) {
            self.pending.push(Refinement::Written(location));
            self.pending
                .extend(vm.class_in_initialization().map(|_| Refinement::Initialized(location)));
        }
    }

    /// What it has seen, for [`Assumptions::absorb`]. Nothing is pending here afterwards.
    pub fn take_news(&mut self) -> Self {
        let (pending, interned, used) =
            (std::mem::take(&mut self.pending), self.interned.clone(), self.used.clone());
        let hints = std::mem::take(&mut self.contention.hints);
        let contention = Contention { hints, ..Contention::default() };
        Self { pending, interned, used, contention, ..Self::default() }
    }

    /// Takes over what a copy has seen.
    pub fn absorb(&mut self, other: Self) {
        other.pending.into_iter().for_each(|refinement| self.refine(refinement));
        self.interned.extend(other.interned);
        self.contention.hints.extend(other.contention.hints);
        other.used.into_iter().for_each(|name| self.note_use(name));
    }

    /// Puts the refinements in force, and returns the classes to initialise before the next pass.
    pub fn apply_refinements(&mut self, vm: &mut Vm) -> Vec<ClassRef> {
        let mut late_classes = Vec::new();
        self.contention.sites.extend(self.contention.hints.drain());
        for refinement in std::mem::take(&mut self.pending) {
            match refinement {
                Refinement::Written(location) => self.set(location, WRITTEN, vm),
                Refinement::Initialized(location) => self.set(location, INITIALIZED, vm),
                Refinement::RacyField(location) => self.set(location, WRITTEN | RACY, vm),
                Refinement::RacyElement(location, site) => {
                    self.set(location, WRITTEN | RACY, vm);
                    self.racy_sites.insert(site);
                }
                Refinement::ReadBeforeWait(site) => drop(self.reads_before_waits.insert(site)),
                Refinement::ClockRaced => self.is_clock_raced = true,
                Refinement::StallAtRead => self.may_stall_at_reads = true,
                Refinement::StacksObserved => self.are_stacks_observed = true,
                Refinement::ReachabilityObserved => self.is_reachability_observed = true,
                Refinement::Starvation => self.may_starve = true,
                Refinement::Predicates => self.has_predicates = true,
                Refinement::Formulas => self.has_formulas = true,
                Refinement::Observed(location) => self.set(location, OBSERVED, vm),
                Refinement::SynchronizationObserved => self.is_synchronization_observed = true,
                Refinement::Invalidated(assumption) => {
                    if let Named::AllBut(invalid) = &mut self.named {
                        invalid.push(assumption.name);
                    }
                }
                Refinement::AvoidableFailure | Refinement::Reorderable => {}
                Refinement::Sections => self.additions.has_sections = true,
                Refinement::OrderedAddition(site) => _ = self.additions.ordered.insert(site),
                Refinement::Contended(site) => _ = self.contention.sites.insert(site),
                Refinement::Sliced(location) => {
                    self.set(location, WRITTEN, vm);
                    self.slicing.slice(vm.program, location);
                }
                Refinement::Needed(location) => self.slicing.need(vm.program, location),
                Refinement::CostlySolo => self.may_run_solo = false,
                Refinement::Hang => self.may_hang = true,
                Refinement::LateClass(class) => late_classes.push(class),
                Refinement::EarlyLiteral(text) => {
                    self.interned.remove(&text);
                    self.early_literals.push(text);
                }
            }
        }
        late_classes
    }

    /// For a VM with another base. Of what is known about locations, only what no class initialiser
    /// can have distorted is kept, as pending refinements.
    pub fn forget_locations(&mut self) {
        for (location, flags) in (0..).zip(std::mem::take(&mut self.locations)) {
            if flags & (WRITTEN | INITIALIZED) == WRITTEN {
                self.pending.push(Refinement::Written(location));
            }
        }
        self.racy_sites.clear();
        self.reads_before_waits.clear();
        self.slicing.forget();
    }

    /// Whether a string that the program interned has turned out to be a literal too. Literals are
    /// shared by all executions, so the execution so far may have given two objects for one text.
    #[inline]
    pub fn has_interned_a_literal(&mut self, program: &Program) -> bool {
        let clash = self.interned.iter().find(|text| program.has_literal(text)).cloned();
        clash.map(|text| self.refine(Refinement::EarlyLiteral(text))).is_some()
    }

    /// Whether the program's own string may become the interned one for this text.
    pub(crate) fn may_intern(&mut self, text: &[u16]) -> bool {
        let is_early = self.early_literals.iter().any(|early| early == text);
        if !is_early {
            self.interned.insert(text.to_vec());
        }
        !is_early
    }

    #[inline]
    pub(crate) fn note_use(&mut self, name: &'static str) {
        // Comparing addresses is faster, and at worst lists a name twice.
        if !self.used.iter().any(|&it| std::ptr::eq(it, name)) {
            self.used.push(name);
        }
    }

    #[inline(always)]
    fn flags(&self, location: LocationId) -> u8 {
        self.locations.get(location as usize).copied().unwrap_or(0)
    }

    fn set(&mut self, location: LocationId, flags: u8, vm: &mut Vm) {
        if self.locations.len() <= location as usize {
            self.locations.resize(location as usize + 1, 0);
        }
        self.locations[location as usize] |= flags;
        if flags & WRITTEN != 0 {
            let is_volatile =
                matches!(vm.program.location(location), Location::Field(it) if it.is_volatile());
            let watch = if is_volatile || flags & RACY != 0 { Watch::All } else { Watch::Ordered };
            vm.running.watched_reads.insert(location, watch);
        }
    }
}
