//! Watches the accesses to shared objects: which are places to switch, and what they leave behind
//! for the race check.

use vm::frame_flags::{ATOMIC, UNOBSERVED};
use vm::{Access, ClassRef, Event, Hashing, Mode, Order, Origin, Outcome, Ref, Trap, Vm};

use super::reduction::Effect;
use super::{Checking, Rules};
use crate::assumptions::{Assumption, Site, site_of};
use crate::footprint::Aspect;
use crate::races::{AccessKind, SharedAccess, access_to_lock, is_users_race};
use crate::transition::Company;

impl Checking<'_> {
    #[inline]
    pub(super) fn access(&mut self, access: Access, value: Option<u64>) -> Outcome<()> {
        let top = *self.vm.top();
        let Rules { footprint, transition, assumptions, .. } = &mut *self.rules;
        footprint.check_symmetry(self.vm, access);
        if top.flags & UNOBSERVED != 0 {
            return Ok(());
        }
        if let Some(statement) = transition.evaluating {
            return self.access_in_predicate(statement, access);
        }
        let is_write = access.mode == Mode::Write;
        if assumptions.is_constant(access.location) {
            if !is_write {
                self.admit(Effect::None)?;
                self.emit(Event::Access { access, value });
                return Ok(());
            }
            assumptions.note_write(self.vm, access.location);
        }
        let site = site_of(&top);
        let is_element = access.element_size != 0;
        let is_observed = is_write && assumptions.is_observed(access.location);
        let is_switch = !assumptions.is_reducing
            || is_observed
            || assumptions.is_racy(access.location, is_element.then_some(site));
        let kind = match access.order {
            _ if top.flags & ATOMIC != 0 || transition.atomic_depth > 0 => AccessKind::Atomic,
            Order::Opaque | Order::Acquire | Order::Release | Order::Volatile => {
                AccessKind::Synchronizing
            }
            Order::Plain if is_switch => AccessKind::Switch { is_reported: false },
            Order::Plain => AccessKind::Assumed,
        };
        let is_bulk = is_element && access.end - access.start > access.element_size.into();
        let thread = self.vm.running.thread as u16;
        if self.rules.sampling.is_some() {
            return self.sampled_access(SharedAccess {
                access,
                thread,
                site,
                lock: None,
                kind,
                is_bulk,
            });
        }
        let addition = (!is_switch).then(|| self.addition(access)).flatten();
        let may_be_uncontended =
            !is_switch && matches!(kind, AccessKind::Synchronizing | AccessKind::Atomic);
        let uncontended = || {
            Some((
                AccessKind::Uncontended,
                may_be_uncontended.then(|| self.uncontended_access(access))??,
            ))
        };
        let (kind, site) = addition.or_else(uncontended).unwrap_or((kind, site));
        self.admit(match kind {
            AccessKind::Assumed => Effect::Plain,
            AccessKind::Addition { .. } => Effect::Addition,
            AccessKind::Uncontended => Effect::Uncontended,
            _ => Effect::Ordered,
        })?;
        if matches!(kind, AccessKind::Switch { .. } | AccessKind::Synchronizing)
            && self.rules.steering.as_ref().is_some_and(|it| it.stops_before(site))
        {
            return Err(Trap::pause());
        }
        self.emit(Event::Access { access, value });
        self.rules.footprint.log_access(self.vm, access, kind);
        if is_observed {
            self.show_to_predicates();
        }
        let Rules { transition, assumptions, repetition, .. } = &mut *self.rules;
        if transition.company == Company::Bystanders {
            repetition.note(access);
        }
        transition.has_user_write |= is_write && top.body.method.class.is_user_code;
        transition.has_contended |= is_write && top.flags & ATOMIC != 0;
        // Until it is known not to race, another thread may be waiting for this write.
        transition.has_progressed |= is_write || assumptions.is_read_before_wait(site);
        if self.may_race_on(access.object) {
            let kind = match kind {
                AccessKind::Switch { .. } => AccessKind::Switch {
                    is_reported: is_users_race(self.vm, self.rules.facts(), access),
                },
                other => other,
            };
            let lock = self.rules.transition.lock;
            self.rules.accesses.merge(SharedAccess { access, thread, site, lock, kind, is_bulk });
        }
        Ok(())
    }

    /// Shows the race check a lock that has just been taken.
    #[inline]
    pub(super) fn compare_lock(&mut self, lock: Ref, kind: AccessKind, site: Site) {
        let assumptions = &self.rules.assumptions;
        let is_wanted = assumptions.contention.is_on || assumptions.additions.has_sections;
        if is_wanted && self.may_race_on(lock) {
            self.rules.accesses.merge(self.as_shared(access_to_lock(self.vm, lock), kind, site));
        }
    }

    pub(super) fn as_shared(&self, access: Access, kind: AccessKind, site: Site) -> SharedAccess {
        let (thread, lock) = (self.vm.running.thread as u16, self.rules.transition.lock);
        SharedAccess { access, thread, site, lock, kind, is_bulk: false }
    }

    /// No other transition out of this state can reach an object made in this one, but may use its
    /// address.
    #[inline]
    pub(super) fn may_race_on(&self, object: Ref) -> bool {
        self.has_rivals() && !self.rules.transition.has_made(&self.vm.state.heap, object)
    }

    /// How an object gets its identity hash, if it has none.
    pub fn hashing_for(&mut self, object: Ref) -> Hashing {
        let is_recycled = self.rules.semantics.recycles_hashes
            || !self.vm.state.heap.is_base(object) && self.assumes(Assumption::UNSEEN_HASHES);
        if is_recycled { Hashing::Recycled } else { Hashing::Fresh }
    }

    /// Says that the program is about to see an object's identity hash.
    pub fn show_hash_of(&mut self, object: Ref) -> Outcome<()> {
        match self.vm.state.heap.is_base(object) {
            true => Ok(()),
            false => self.invalidate(Assumption::UNSEEN_HASHES),
        }
    }

    pub(super) fn hash(&mut self, object: Ref, is_new: bool) -> Outcome<()> {
        self.rules.footprint.breakers.check_hashing(self.vm.running.thread, object, is_new);
        // The thread that hashes it first decides its hash.
        if self.vm.state.heap.is_base(object) || !self.vm.is_shared(object) {
            return if is_new && self.vm.is_shared(object) {
                self.ordered_if(true)
            } else {
                Ok(())
            };
        }
        if is_new {
            self.ordered_unlogged(true)?;
            self.emit(Event::Synchronize);
        }
        let mode = if is_new { Mode::Write } else { Mode::Read };
        self.rules.footprint.log_aspect(self.vm, object, Aspect::Hash, mode);
        Ok(())
    }
}

impl Rules {
    /// Whether the innermost code that is more than plumbing, as handles, atomics and reflection
    /// are, is the user's.
    pub(super) fn is_acting_for_user(&self, vm: &Vm) -> bool {
        self.acting_class(vm).is_some_and(|it| it.is_user_code)
    }

    /// The class of that code.
    pub(super) fn acting_class(&self, vm: &Vm) -> Option<ClassRef> {
        let acts_itself = |class: &ClassRef| {
            !class.is_hidden()
                && !matches!(class.origin, Origin::Support)
                && !(self.facts().acts_for_caller)(class)
        };
        vm.frames().map(|place| place.method.class).find(acts_itself)
    }
}
