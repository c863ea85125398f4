//! Declares call protocols, and counts the calls that they name.

use std::sync::atomic::Ordering::Relaxed;

use vm::{Event, MethodRef, Mode, Outcome, Ref, Vm};

use super::{Checking, Rules};
use crate::assumptions::Assumption;
use crate::footprint::Aspect;
use crate::notes::Premise;
use crate::protocols::{Entry, ProtocolScope};

impl Checking<'_> {
    /// `target` is a mirror for [`ProtocolScope::EachInstance`]. Declaring it again does nothing.
    pub fn declare_protocol(
        &mut self,
        scope: ProtocolScope,
        target: Ref,
        expression: Ref,
    ) -> Outcome<()> {
        if target.is_null() || expression.is_null() {
            return Err(self.misuse("an argument of a protocol's declaration is null".to_owned()));
        }
        let class = match scope {
            ProtocolScope::EachInstance => self.vm.mirrored_class(target),
            ProtocolScope::Object | ProtocolScope::EachThread => self.vm.class_of(target),
        };
        let text = self.vm.text(expression);
        let protocol = self.rules.tables.protocols.number_of(&text, class);
        let protocol = protocol.map_err(|error| self.misuse(error.show(&text)))?;
        // A worker that meets a state with a protocol has got it through the store, so it sees this.
        self.vm.program.has_followed_calls.store(true, Relaxed);
        if self.rules.transition.evaluating.is_some() {
            return Err(self.misuse("a predicate cannot declare a protocol".to_owned()));
        }
        if !self.takes_statements() {
            return Ok(());
        }
        self.invalidate(Assumption::NO_LATE_PROTOCOLS)?;
        self.ordered_unlogged(true)?;
        self.rules.footprint.log_aspect(self.vm, target, Aspect::Protocol, Mode::Write);
        // Calls before this are not announced, so any other transition may hold one.
        if self.vm.is_shared(target) && self.vm.live_threads().len() > 1 {
            self.rules.footprint.log_total(self.vm);
            self.note(Premise::LateProtocols);
        }
        self.rules.tables.protocols.declare(self.vm, protocol, scope, target);
        Ok(())
    }

    /// Moves on the sequences that a call of the top frame is part of.
    pub(super) fn count_call(&mut self, method: MethodRef, object: Ref) -> Outcome<()> {
        let sequences = self.rules.protocol_sequences(self.vm, method, object);
        self.rules.transition.is_region_open = false;
        self.ordered_unlogged(true)?;
        self.rules.footprint.log_aspect(self.vm, object, Aspect::Protocol, Mode::Write);
        let protocols = &self.rules.tables.protocols;
        let moved = sequences.iter().map(|it| protocols.after(it, method.name).ok_or(it));
        match moved.collect::<Result<Vec<_>, _>>() {
            Ok(moved) => moved.into_iter().for_each(|it| protocols.advance(self.vm, it)),
            Err(broken) => {
                return Err(self.violation(protocols.refusal(self.vm, broken, method.name))?);
            }
        }
        self.emit(Event::CountedCall(method));
        Ok(())
    }

    /// Whether this execution has a protocol, or another of this pass may come to declare one.
    pub(super) fn may_have_protocols(&self) -> bool {
        !self.rules.assumptions.include(Assumption::NO_LATE_PROTOCOLS)
            || Entry::all(self.vm).next().is_some()
    }

    /// At the end of a program or a test: a sequence of calls that is incomplete is a violation.
    pub(super) fn finish_protocols(&mut self) -> Outcome<()> {
        match self.rules.tables.protocols.unfinished(self.vm) {
            Some(complaint) => Err(self.violation(complaint)?),
            None => Ok(()),
        }
    }
}

impl Rules {
    pub(super) fn protocol_sequences(&self, vm: &Vm, method: MethodRef, object: Ref) -> Vec<Entry> {
        let protocols = &self.tables.protocols;
        // The second test depends on other executions, so it may only spare a look at the state.
        if self.transition.evaluating.is_some() || !protocols.any_mentions(method.name) {
            return Vec::new();
        }
        protocols.sequences(vm, object, method.name, || {
            vm.top().body.method.class.is_generated_for_user() || self.is_acting_for_user(vm)
        })
    }
}
