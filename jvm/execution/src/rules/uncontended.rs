//! Volatile accesses and locks that no other thread is ever about to use at the same time.
//!
//! Most synchronisation in a real program is of that kind. Its order with all that it conflicts with
//! is fixed by something else, so it goes into a transition as a plain access does, and the race
//! check tests that in the same way. If it can meet a conflicting operation, its site is *contended*,
//! and a place to switch from the next pass on.

use vm::frame_flags::{ATOMIC, UNOBSERVED};
use vm::{Access, ClassRef, Event, Location, Lock, Outcome};

use super::Checking;
use super::reduction::Effect;
use crate::assumptions::{Assumption, Site};
use crate::contention::Role;
use crate::races::{AccessKind, SharedAccess, access_to_lock};
use crate::transition::Stage;

/// One place in a library serves many callers, so a site has so many frames.
const CONTEXT: usize = 3;

impl Checking<'_> {
    /// The site of a volatile access, or of one in an atomic region, if that can go into the
    /// transition as an uncontended one.
    #[inline]
    pub(super) fn uncontended_access(&mut self, access: Access) -> Option<Site> {
        if !self.rules.assumptions.contention.is_on {
            return None;
        }
        // A native that stands in for a watched class's code has no frame.
        if let Location::Field(field) = self.vm.program.location(access.location)
            && self.role_of(field.class) == Role::Watched
        {
            return None;
        }
        self.uncontended()
    }

    #[inline]
    fn uncontended(&mut self) -> Option<Site> {
        let transition = &self.rules.transition;
        if transition.stage == Stage::Committed || transition.is_probe || !self.has_rivals() {
            return None;
        }
        let site = self.uncontended_site()?;
        self.rules.assumptions.note_use(Assumption::UNCONTENDED.name());
        self.rules.transition.uncontended_site = Some(site);
        Some(site)
    }

    /// Says whether the lock has been taken as an uncontended one.
    #[inline]
    pub(super) fn acquire_uncontended(&mut self, lock: Lock) -> Outcome<bool> {
        if !self.rules.assumptions.contention.is_on || self.rules.sampling.is_some() {
            return Ok(false);
        }
        let may_be_uncontended = match lock {
            // A waiter may be woken for no reason, and is about to take the monitor then.
            Lock::Monitor(object) => !(self.vm.state.threads.iter())
                .any(|it| it.status.wait.is_some_and(|wait| wait.object == object)),
            Lock::Library(_) => true,
            Lock::Initialization(_) => false,
        };
        let Some(site) = may_be_uncontended.then(|| self.uncontended()).flatten() else {
            return Ok(false);
        };
        self.admit(Effect::Uncontended)?;
        self.rules.transition.uncontended_locks.push(lock);
        self.rules.footprint.log_uncontended_lock(self.vm, lock);
        self.compare_lock(lock.object(), AccessKind::Uncontended, site);
        self.emit(Event::Acquire(lock));
        Ok(true)
    }

    /// Says whether the lock has been given back within the transition that took it as an
    /// uncontended one, so that nobody can be waiting for it.
    #[inline]
    pub(super) fn release_uncontended(&mut self, lock: Lock) -> Outcome<bool> {
        let transition = &mut self.rules.transition;
        if transition.uncontended_locks.last() != Some(&lock) {
            return Ok(false);
        }
        transition.uncontended_locks.pop();
        self.admit(Effect::None)?;
        self.emit(Event::Release(lock));
        Ok(true)
    }

    /// Shows a lock that a sampled execution is about to take to its vector clocks.
    #[inline]
    pub(super) fn find_contention(&mut self, lock: Lock) {
        if self.is_finding_races() {
            let access = access_to_lock(self.vm, lock.object());
            self.find_race_or_contention(self.as_shared(access, AccessKind::Atomic, (0, 0)));
        }
    }

    /// [`Checking::find_race`], for an operation that the search may take for uncontended.
    pub(super) fn find_race_or_contention(&mut self, made: SharedAccess) {
        let made = match self.uncontended_site() {
            Some(site) => SharedAccess { site, kind: AccessKind::Uncontended, ..made },
            None => made,
        };
        self.find_race(made);
    }

    fn uncontended_site(&mut self) -> Option<Site> {
        let (rules, assumptions) = (&self.rules, &self.rules.assumptions);
        // Predicates, looks at threads and the collector can tell what no access can.
        let may_be_uncontended = assumptions.contention.is_on
            && !assumptions.has_predicates
            && !assumptions.are_stacks_observed
            && !assumptions.is_reachability_observed
            && assumptions.include(Assumption::UNOBSERVED_THREAD_STATES)
            && rules.transition.atomic_depth == 0
            && rules.transition.section.is_none()
            && rules.is_searching(self.vm)
            && self.vm.top().flags & UNOBSERVED == 0;
        if !may_be_uncontended {
            return None;
        }
        // All operations of an atomic region have the site of its call.
        let mut depth = self.vm.running.stack.frames.len();
        loop {
            let frame = *self.vm.running.stack.frames.get(depth.checked_sub(1)?)?;
            match self.role_of(frame.body.method.class) {
                Role::Watched => return None,
                Role::Ordinary if frame.flags & ATOMIC == 0 => break,
                _ => depth -= 1,
            }
        }
        let frames = &self.vm.running.stack.frames[depth.saturating_sub(CONTEXT)..depth];
        let context = frames.iter().fold(0_u32, |hash, frame| {
            (hash ^ frame.body.method.id).wrapping_mul(0x9e37_79b9).wrapping_add(frame.pc)
        });
        let site = (frames.last()?.body.method.id, context);
        (!self.rules.assumptions.contention.sites.contains(&site)).then_some(site)
    }

    #[inline]
    fn role_of(&mut self, class: ClassRef) -> Role {
        let (facts, roles) = (self.rules.facts(), &mut self.rules.assumptions.contention.roles);
        if roles.len() <= class.id as usize {
            roles.resize(class.id as usize + 1, None);
        }
        *roles[class.id as usize].get_or_insert_with(|| {
            if (facts.is_watched_raw)(class) {
                Role::Watched
            } else if class.is_hidden() || (facts.acts_for_caller)(class) {
                Role::Plumbing
            } else {
                Role::Ordinary
            }
        })
    }
}
