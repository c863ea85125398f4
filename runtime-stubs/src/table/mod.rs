//! What an entry in the table of library models is made of. [`crate::catalog`] lists the entries.
//!
//! A model saves states for as long as its assumption holds. When the program does something that
//! the assumption does not allow for, the search starts over with more of the real code.

#![expect(clippy::disallowed_methods, reason = "only an entry may reach its assumption")]

pub mod atomicity;
pub mod invalidation;
pub mod methods;
pub mod roles;
pub mod waits;

use atomicity::Rule;
use execution::{Assumption, checking, rules};
use invalidation::Invalidation;
use methods::Methods;
use vm::{ClassRef, Context, FieldRef, Natives, Outcome, Ref, Role, Trap, Value, Vm};
use waits::WaitEntry;

/// One entry of the table. Natives take and invalidate an assumption only through its entry.
pub struct Model {
    assumption: Assumption,
    /// The assumption, in a sentence.
    pub(crate) statement: &'static str,
    pub(crate) rules: &'static [Rule],
    pub(crate) invalidations: &'static [Invalidation],
    /// Why there are no invalidations.
    pub(crate) proof: Option<&'static str>,
    /// The callers that the model tells apart from others.
    pub(crate) roles: &'static [(Role, Methods)],
    pub(crate) waits: &'static [WaitEntry],
    pub(crate) under_test: UnderTest,
    invalidator: Option<Invalidator>,
    has_own_waiters: bool,
}

/// What a check of linearizability, which is about the library's own code, does with a model.
pub enum UnderTest {
    Kept,
    Dropped,
    /// The model is to the tested class what a monitor is, unless that class extends this one.
    DroppedFor(&'static str),
}

/// A test of a call, given its raw arguments.
pub type Condition = fn(&mut Context, &[u64]) -> bool;

type Invalidator = fn(&mut Context) -> Outcome<()>;

/// An entry is written as a chain of these.
impl Model {
    /// Traces store the name, so it never changes.
    pub(crate) const fn new(name: &'static str, statement: &'static str) -> Self {
        Self::of_checker(Assumption::reduction(name), statement)
    }

    /// One that merges no interleavings, and so is made even with the reduction off.
    pub(crate) const fn always(name: &'static str, statement: &'static str) -> Self {
        Self::of_checker(Assumption::always(name), statement)
    }

    /// An entry for an assumption that the checker defines.
    pub(crate) const fn of_checker(assumption: Assumption, statement: &'static str) -> Self {
        Self {
            assumption,
            statement,
            rules: &[],
            invalidations: &[],
            proof: None,
            roles: &[],
            waits: &[],
            under_test: UnderTest::Kept,
            invalidator: None,
            has_own_waiters: false,
        }
    }

    pub(crate) const fn rules(self, rules: &'static [Rule]) -> Self {
        Self { rules, ..self }
    }

    pub(crate) const fn invalidated_by(self, invalidations: &'static [Invalidation]) -> Self {
        Self { invalidations, ..self }
    }

    /// For an assumption of which the checker must do more than drop it.
    pub(crate) const fn invalidated_through(self, invalidator: Invalidator) -> Self {
        Self { invalidator: Some(invalidator), ..self }
    }

    pub(crate) const fn never_invalidated(self, reason: &'static str) -> Self {
        Self { proof: Some(reason), ..self }
    }

    pub(crate) const fn roles(self, roles: &'static [(Role, Methods)]) -> Self {
        Self { roles, ..self }
    }

    pub(crate) const fn waits(self, waits: &'static [WaitEntry]) -> Self {
        Self { waits, ..self }
    }

    /// For a model that would not wake a thread which waits in the real code.
    pub(crate) const fn with_own_waiters(self) -> Self {
        Self { has_own_waiters: true, ..self }
    }

    pub(crate) const fn under_test(self, under_test: UnderTest) -> Self {
        Self { under_test, ..self }
    }
}

impl Model {
    pub(crate) fn assumption(&self) -> Assumption {
        self.assumption
    }

    pub fn name(&self) -> &'static str {
        self.assumption.name()
    }

    /// Whether the entry declares that no program can invalidate it.
    pub fn is_never_invalidated(&self) -> bool {
        self.proof.is_some()
    }

    /// Whether the search takes the assumption. Outside a search, none is taken.
    pub(crate) fn holds(&self, cx: &mut Context) -> bool {
        self.is_usable(cx) && checking(cx).assumes(self.assumption)
    }

    /// What [`Model::holds`] would say in a search. This does not count as relying on it.
    pub(crate) fn would_hold(&self, cx: &Context) -> bool {
        self.is_usable(cx) && rules(cx).assumptions.include(self.assumption)
    }

    fn is_usable(&self, cx: &Context) -> bool {
        let misses_waiters = self.has_own_waiters && rules(cx).set_up.has_left_threads;
        !misses_waiters && !self.hides_starvation(cx)
    }

    /// The same for an operation that must not overlap a write of `field`, which the search checks.
    pub(crate) fn holds_unless_overlapped(
        &self,
        cx: &mut Context,
        object: Ref,
        field: FieldRef,
    ) -> Outcome<bool> {
        Ok(!self.hides_starvation(cx)
            && checking(cx).assumes_unless_overlapped(self.assumption, object, field)?)
    }

    /// Runs the method's real code, atomically if the assumption holds.
    pub(crate) fn original(&self, cx: &mut Context) -> Trap {
        if self.holds(cx) { Trap::original().atomically() } else { Trap::original() }
    }

    /// For an [`Invalidation::Event`] that a native has come upon.
    pub(crate) fn report_event(&self, cx: &mut Context) -> Outcome<()> {
        self.assert_has_event();
        self.invalidate(cx)
    }

    /// Makes it an [`Invalidation::Event`] that the program locks an object which the boot made.
    pub(crate) fn watch_lock(&self, vm: &mut Vm, object: Ref) {
        self.assert_has_event();
        vm.label(object, self.name());
    }

    /// Invalidates the model if it would hide the code of a class whose linearizability is checked.
    pub(crate) fn drop_for_test(&self, cx: &mut Context, tested: ClassRef) -> Outcome<()> {
        match self.under_test {
            UnderTest::Dropped => self.invalidate(cx),
            UnderTest::DroppedFor(class) if tested.extends(class) => self.invalidate(cx),
            _ => Ok(()),
        }
    }

    pub(crate) fn add_rules(&'static self, natives: &mut Natives) {
        self.rules.iter().for_each(|rule| rule.add(self, natives));
    }

    /// They go in front of the other natives, so those must be complete.
    pub(crate) fn add_invalidations(&'static self, natives: &mut Natives) {
        self.invalidations.iter().for_each(|invalidation| invalidation.add(self, natives));
    }

    /// If the assumption was taken, the search starts over without it, and this does not return
    /// `Ok`.
    fn invalidate(&self, cx: &mut Context) -> Outcome<()> {
        match self.invalidator {
            Some(invalidator) => invalidator(cx),
            None => checking(cx).invalidate(self.assumption),
        }
    }

    /// In the real code, one thread can make another's operation fail and start over for ever. The
    /// models that hide this are those which hide the library's code from a test.
    fn hides_starvation(&self, cx: &Context) -> bool {
        rules(cx).assumptions.may_starve && !matches!(self.under_test, UnderTest::Kept)
    }

    fn assert_has_event(&self) {
        let is_declared = self.invalidations.iter().any(|it| matches!(it, Invalidation::Event(_)));
        assert!(is_declared, "the entry of {} declares no event", self.name());
    }
}

/// The receiver among a native's raw arguments.
pub fn receiver(arguments: &[u64]) -> Ref {
    Ref::from_register(arguments[0])
}
