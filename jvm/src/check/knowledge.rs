//! What the reduction assumes about the program, and what it has learnt to be otherwise.
//!
//! A pass of the search checks every assumption that it makes. When one fails, the lesson is kept
//! and the search starts over. Lessons only add up, so the restarts end.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::program::LocationId;
use crate::trap::Stop;
use crate::{ClassRef, Outcome, Ref, Trap, Vm};

/// A way to save states that is exact until the program does some particular thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Shortcut {
    /// Traces store it, so it never changes.
    name: &'static str,
    /// Whether it is taken even with the reduction off, because it merges no interleavings.
    is_always_taken: bool,
}

impl Shortcut {
    /// Nothing but `join` can tell when a thread ends, so its end needs no switch before it.
    pub const UNOBSERVED_THREAD_ENDS: Self = Self::reduction("unobserved-thread-ends");
    /// No thread is interrupted.
    pub const NO_INTERRUPTS: Self = Self::reduction("no-interrupts");
    /// Nobody asks a thread for its state, so coming to rest is not a step.
    pub const UNOBSERVED_THREAD_STATES: Self = Self::always("unobserved-thread-states");
    /// No bulk copy races, so each can be one access.
    pub const ATOMIC_COPIES: Self = Self::always("atomic-copies");
    /// The program changes no global setting that the JDK's class initialisers read, so those can
    /// run before the search.
    pub const FIXED_SETTINGS: Self = Self::always("fixed-settings");
    /// The program never learns a time that [`Vm::stamp_time`] has given.
    pub const UNREAD_STAMPS: Self = Self::always("unread-time-stamps");

    pub fn name(self) -> &'static str {
        self.name
    }

    /// A shortcut that `--no-reduction` does without.
    pub const fn reduction(name: &'static str) -> Self {
        Self { name, is_always_taken: false }
    }

    pub(crate) const fn always(name: &'static str) -> Self {
        Self { name, is_always_taken: true }
    }
}

/// A place in register code: a method's id and an op.
pub(crate) type Site = (u32, u32);

#[derive(Clone, Default)]
pub(crate) struct Knowledge {
    /// A turn goes on over accesses that do not race.
    pub is_reducing: bool,
    /// The shortcuts that merge interleavings are taken.
    pub takes_models: bool,
    /// Every read of a shared object must be announced, whatever is known about it.
    pub watches_all_reads: bool,
    /// [`WRITTEN`], [`RACY`], [`TELLTALE`] and [`OBSERVED`] for each location.
    locations: Vec<u8>,
    /// Arrays of one class have too little in common, so their races are known by instruction.
    racy_sites: FxHashSet<Site>,
    /// The plain reads that a thread has made on its way into a wait while the clock moved.
    reads_before_waits: FxHashSet<Site>,
    /// The clock can move while a thread is running.
    pub is_clock_raced: bool,
    /// Some execution states a property, or even a temporal formula.
    pub has_predicates: bool,
    pub has_formulas: bool,
    /// A predicate takes a lock, or asks a native about other threads.
    pub is_synchronization_observed: bool,
    pub shortcuts: Shortcuts,
    /// The names of those that some pass has taken.
    pub used: Vec<&'static str>,
    /// Strings that the program interns and that are literals too, so the literal must come first.
    pub early_literals: Vec<Vec<u16>>,
    /// The other strings that it has interned after the freeze.
    pub interned: FxHashSet<Vec<u16>>,
    /// Not yet in force, as a pass must not change its rules.
    pub lessons: Vec<Lesson>,
}

#[derive(Clone)]
pub(crate) enum Shortcuts {
    AllBut(Vec<&'static str>),
    /// Those of a trace.
    Only(BTreeSet<String>),
}

impl Default for Shortcuts {
    fn default() -> Self {
        Self::AllBut(Vec::new())
    }
}

#[derive(Clone, PartialEq)]
pub(crate) enum Lesson {
    Written(LocationId),
    RacyField(LocationId),
    RacyElement(LocationId, Site),
    ReadBeforeWait(Site),
    ClockRaced,
    Predicates,
    Formulas,
    Observed(LocationId),
    SynchronizationObserved,
    Revoked(Shortcut),
    /// A class of the JDK, or a self-contained one of a library, is initialised during the search.
    LateClass(ClassRef),
    EarlyLiteral(Vec<u16>),
}

/// Somebody writes the location in a shared object.
const WRITTEN: u8 = 1;
const RACY: u8 = 2;
/// Reading it may tell like threads apart.
const TELLTALE: u8 = 4;
/// A predicate reads it.
const OBSERVED: u8 = 8;

impl Knowledge {
    #[inline(always)]
    pub fn ignores_reads(&self, location: LocationId) -> bool {
        !self.watches_all_reads && self.flags(location) & (WRITTEN | TELLTALE) == 0
    }

    /// Has the reads of a location announced. That moves no turn's end, so it needs no restart.
    pub fn watch_reads(&mut self, location: LocationId) {
        self.set(location, TELLTALE);
    }

    #[inline(always)]
    pub fn is_written(&self, location: LocationId) -> bool {
        self.flags(location) & WRITTEN != 0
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

    /// A turn that only reads and then blocks is undone, and so reads again later. One that makes
    /// this read must not be, or it could see what happens after a deadline.
    #[inline]
    pub fn is_read_before_wait(&self, site: Site) -> bool {
        !self.reads_before_waits.is_empty() && self.reads_before_waits.contains(&site)
    }

    /// Whether this pass may have undone a read of that kind.
    pub fn may_have_delayed_read(&self) -> bool {
        self.lessons.iter().any(|it| matches!(it, Lesson::Written(_) | Lesson::ReadBeforeWait(_)))
    }

    pub fn has_races(&self) -> bool {
        !self.is_reducing || self.locations.iter().any(|flags| flags & RACY != 0)
    }

    pub fn learn(&mut self, lesson: Lesson) {
        if !self.lessons.contains(&lesson) {
            self.lessons.push(lesson);
        }
    }

    /// Puts the lessons in force, and returns the classes to initialise before the next pass.
    pub fn apply_lessons(&mut self) -> Vec<ClassRef> {
        let mut late_classes = Vec::new();
        for lesson in std::mem::take(&mut self.lessons) {
            match lesson {
                Lesson::Written(location) => self.set(location, WRITTEN),
                Lesson::RacyField(location) => self.set(location, WRITTEN | RACY),
                Lesson::RacyElement(location, site) => {
                    self.set(location, WRITTEN | RACY);
                    self.racy_sites.insert(site);
                }
                Lesson::ReadBeforeWait(site) => drop(self.reads_before_waits.insert(site)),
                Lesson::ClockRaced => self.is_clock_raced = true,
                Lesson::Predicates => self.has_predicates = true,
                Lesson::Formulas => self.has_formulas = true,
                Lesson::Observed(location) => self.set(location, OBSERVED),
                Lesson::SynchronizationObserved => self.is_synchronization_observed = true,
                Lesson::Revoked(shortcut) => {
                    if let Shortcuts::AllBut(revoked) = &mut self.shortcuts {
                        revoked.push(shortcut.name);
                    }
                }
                Lesson::LateClass(class) => late_classes.push(class),
                Lesson::EarlyLiteral(text) => {
                    self.interned.remove(&text);
                    self.early_literals.push(text);
                }
            }
        }
        late_classes
    }

    /// Forgets what was learnt about locations, which class initialisers may have distorted.
    pub fn forget_locations(&mut self) {
        self.locations.clear();
        self.racy_sites.clear();
        self.reads_before_waits.clear();
    }

    pub fn takes(&self, shortcut: Shortcut) -> bool {
        match &self.shortcuts {
            Shortcuts::AllBut(revoked) => {
                (self.takes_models || shortcut.is_always_taken) && !revoked.contains(&shortcut.name)
            }
            Shortcuts::Only(taken) => taken.contains(shortcut.name),
        }
    }

    #[inline(always)]
    fn flags(&self, location: LocationId) -> u8 {
        self.locations.get(location as usize).copied().unwrap_or(0)
    }

    fn set(&mut self, location: LocationId, flags: u8) {
        if self.locations.len() <= location as usize {
            self.locations.resize(location as usize + 1, 0);
        }
        self.locations[location as usize] |= flags;
    }
}

impl Vm {
    /// Whether the search takes a shortcut. Outside a search, none is taken.
    #[inline]
    pub fn assumes(&mut self, shortcut: Shortcut) -> bool {
        let is_taken = self.is_searching() && self.knowledge.takes(shortcut);
        if is_taken && !self.knowledge.used.iter().any(|&it| std::ptr::eq(it, shortcut.name)) {
            self.knowledge.used.push(shortcut.name);
        }
        if is_taken && let Some(observer) = &mut self.observer {
            observer.shortcuts.insert(shortcut.name);
        }
        is_taken
    }

    /// Says that the program does what a shortcut does not allow for. If it was taken, the search
    /// starts over without it, and this does not return `Ok`.
    pub fn revoke(&mut self, shortcut: Shortcut) -> Outcome<()> {
        if !self.assumes(shortcut) {
            return Ok(());
        }
        self.knowledge.learn(Lesson::Revoked(shortcut));
        Err(Trap::stop(Stop::Revoked))
    }

    /// Has a shortcut revoked when the program locks an object that the boot made.
    pub fn revoke_on_lock(&mut self, object: Ref, shortcut: Shortcut) {
        debug_assert!(!self.is_booted);
        self.tripwires.push((object, shortcut));
        self.pinned.push(object);
    }

    /// Whether the search has to reckon with interrupts.
    pub fn may_be_interrupted(&mut self) -> bool {
        !self.assumes(Shortcut::NO_INTERRUPTS)
    }

    /// Whether the program's own string may become the interned one for this text.
    pub(crate) fn may_intern(&mut self, text: &[u16]) -> bool {
        let is_early = self.knowledge.early_literals.iter().any(|early| early == text);
        if !is_early {
            self.knowledge.interned.insert(text.to_vec());
        }
        !is_early
    }

    /// Whether a string that the program interned has turned out to be a literal too. Literals are
    /// shared by all executions, so the execution so far may have given two objects for one text.
    pub(crate) fn has_interned_a_literal(&mut self) -> bool {
        if self.knowledge.interned.is_empty() {
            return false;
        }
        let literals = &self.program.constants.lock().literals;
        let clash = self.knowledge.interned.iter().find(|&text| literals.contains_key(&text[..]));
        clash.cloned().map(|text| self.knowledge.learn(Lesson::EarlyLiteral(text))).is_some()
    }

    /// Has the class initialised before the next pass.
    pub fn begin_library_initialization(&mut self, class: ClassRef) {
        self.log_unnamed(mc_core::pruning::Access::OPAQUE);
        if class.defined_class().is_none() && self.assumes(Shortcut::FIXED_SETTINGS) {
            self.knowledge.learn(Lesson::LateClass(class));
        }
    }
}
