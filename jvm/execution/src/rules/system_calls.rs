//! What the calls on objects of the operating system are to the reduction and to happens-before.

use vm::{Event, Outcome, Ref, Runtime};
use weak_memory::{Holder, Part};

use super::Checking;
use crate::footprint::Aspect;
use crate::sampling::Signal;

impl Checking<'_> {
    /// Announces a call whose order matters among all those on `system`. Other threads may go
    /// first, even in an atomic region. By itself, it makes nothing happen before anything else.
    pub fn call_system(&mut self, system: Ref) -> Outcome<()> {
        self.rules.end_region();
        self.admit_on(system, Aspect::Model)?;
        self.emit(Event::Synchronize);
        Ok(())
    }

    /// The call has learnt something from this object, so the changes to that happen before it.
    pub fn learn_from(&mut self, object: Ref) {
        self.receive(Holder::Object(object.0, Part::Model));
    }

    /// The call changes this object.
    pub fn act_on(&mut self, object: Ref) {
        self.exchange(Holder::Object(object.0, Part::Model));
        self.alert_waiters_of(object);
    }

    /// Tells a sampler that the threads which wait for this object are worth trying again.
    pub fn alert_waiters_of(&mut self, object: Ref) {
        self.signal(Signal::Signalled(object));
    }
}
