//! What classes and interned strings are to the reduction. All executions share some of both.

use classfile::access::PUBLIC;
use vm::{ClassRef, Lock, Outcome, Ref};
use weak_memory::{Holder, Part};

use super::Checking;
use crate::assumptions::{Assumption, Refinement};
use crate::notes::Premise;
use crate::semantics::SetUp;

impl Checking<'_> {
    /// Has the class initialised before the next pass.
    pub fn initialize_early(&mut self, class: ClassRef) {
        self.rules.footprint.log_initialization(self.vm);
        if class.defined_class().is_none() && self.assumes(Assumption::FIXED_SETTINGS) {
            self.rules.assumptions.refine(Refinement::LateClass(class));
        }
    }

    /// `String.intern`.
    pub fn intern(&mut self, string: Ref) -> Outcome<Ref> {
        if let Some(interned) = self.vm.intern_early(string) {
            return Ok(interned);
        }
        let (text, caller) = (self.vm.text_utf16(string), self.vm.top().body.method.class);
        // A test shares the literals with the other tests, so only its search can keep a table.
        if caller.is_user_code {
            self.end_prefix_unless_fixed()?;
        }
        // From here the table is part of the state. The JDK never asks whether its own string won,
        // so it is given the literal. So are the libraries of a long set-up, as they are in a prefix,
        // where each string that turned out to be a literal would cost a restart.
        let is_in_set_up = self.rules.semantics.set_up == SetUp::Alone && !caller.is_user_code;
        if !self.is_searching()
            || caller.is_system
            || is_in_set_up
            || !self.rules.assumptions.may_intern(&text)
        {
            return Ok(self.vm.literal_utf16(&text));
        }
        self.ordered_if(true)?;
        let key = format!("interned {text:?}");
        if self.vm.table_get(&key).is_null() {
            self.vm.table_put(&key, string);
        }
        Ok(self.vm.table_get(&key))
    }

    pub(super) fn initialize(&mut self, class: ClassRef, mirror: Ref) -> Outcome<()> {
        if !class.is_system {
            self.acquire(Lock::Initialization(mirror))?;
        }
        if class.is_system || self.is_searching() && self.has_self_contained_initializer(class) {
            self.initialize_early(class);
        }
        Ok(())
    }

    /// A thread that had begun with the inner of two such classes would deadlock with this one,
    /// which no search sees, since an initialiser of the JDK is one step.
    pub(super) fn use_uninitialized(&mut self, outer: ClassRef) -> Outcome<()> {
        if !outer.is_system || !self.is_searching() || !self.has_rivals() {
            return Ok(());
        }
        // Only a class that a program can name is likely to be begun with.
        let can_begin = |class: ClassRef| {
            class.access & PUBLIC != 0 && !(self.rules.facts().is_internal)(class)
        };
        let inner = self.vm.class_in_initialization();
        if inner.is_some_and(|inner| inner != outer && can_begin(inner) && can_begin(outer)) {
            self.rules.notes.premises.insert(Premise::InitializerCycle);
        }
        Ok(())
    }

    pub(super) fn use_initialized(&mut self, mirror: Ref) -> Outcome<()> {
        self.receive(Holder::Object(mirror.0, Part::Initializer));
        Ok(())
    }

    pub(super) fn look_up_class(&mut self) -> Outcome<()> {
        let may_be_defined = self.is_searching() && !self.assumes(Assumption::NO_LATE_CLASSES);
        if may_be_defined { self.ordered_if(true) } else { Ok(()) }
    }
}
