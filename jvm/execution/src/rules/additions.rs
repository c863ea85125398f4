//! Additions whose order nobody can see: to an atomic whose result is dropped, and in a
//! `synchronized` block that does nothing else.
//!
//! Two of them commute, so they go into a transition as plain accesses do, and the race check tests
//! that in the same way. If an addition and any other use of its variable or its monitor can both
//! be about to run, its site is ordered from the next pass on.

use std::sync::Arc;

use classfile::code::Op;
use vm::frame_flags::{ATOMIC, RETRY, UNOBSERVED};
use vm::{Access, Event, Frame, Lock, Order, Outcome, Ref, Stop, Trap};

use super::Checking;
use super::reduction::Effect;
use crate::additions::Section;
use crate::assumptions::{Assumption, Refinement, Site, site_of};
use crate::races::{AccessKind, access_to_lock};

impl Checking<'_> {
    /// Says that the update which the running native is about to make adds an integer.
    pub fn announce_addition(&mut self) {
        self.rules.transition.adds_at = self.vm.running.instructions;
    }

    /// The kind and the site of an access that is a commuting addition.
    #[inline]
    pub(super) fn addition(&mut self, access: Access) -> Option<(AccessKind, Site)> {
        let (transition, frames) = (&self.rules.transition, &self.vm.running.stack.frames);
        if let Some(Section { monitor, site, depth, sums }) = &transition.section {
            let is_sum = frames.len() == *depth && sums.accesses.contains(&self.vm.top().pc);
            return is_sum.then_some((AccessKind::Addition { monitor: *monitor }, *site));
        }
        let is_in_region = self.vm.top().flags & ATOMIC != 0;
        let is_addition = match is_in_region {
            true => access.order != Order::Plain && (self.rules.facts().is_in_addition)(self.vm),
            false => transition.adds_at == self.vm.running.instructions,
        };
        // A carry crosses from one of two overlapping variables into the other.
        let size = u32::from(access.element_size);
        let is_whole =
            size == 0 || access.end - access.start == size && access.start.is_multiple_of(size);
        if !is_addition || !is_whole || !self.may_commute() {
            return None;
        }
        let site = self.site_of_addition(is_in_region)?;
        self.commutes_at(site).then_some((AccessKind::Addition { monitor: Ref::NULL }, site))
    }

    /// Takes a monitor for a block of sums, if the running thread is about to enter one.
    #[inline]
    pub(super) fn enter_section(&mut self, lock: Lock) -> Outcome<bool> {
        let (Lock::Monitor(monitor), top) = (lock, *self.vm.top()) else { return Ok(false) };
        if top.body.method.class.is_system || top.flags & (ATOMIC | UNOBSERVED) != 0 {
            return Ok(false);
        }
        let (site, additions) = (site_of(&top), &mut self.rules.assumptions.additions);
        if !additions.may_commute {
            return Ok(false);
        }
        let find = || {
            let is_entry = matches!(top.body.code.ops[top.pc as usize], Op::MonitorEnter { .. });
            is_entry.then(|| top.body.code.sums(top.body.liveness(), top.pc))?.map(Arc::new)
        };
        let Some(sums) = additions.sums.entry(site).or_insert_with(find).clone() else {
            return Ok(false);
        };
        if !additions.has_sections {
            self.rules.assumptions.refine(Refinement::Sections);
            return Ok(false);
        }
        // The address of a new monitor does not tell it from that of another transition.
        let is_new = self.rules.transition.has_made(&self.vm.state.heap, monitor);
        if is_new || !self.may_commute() || self.shows_thread_states() || !self.commutes_at(site) {
            return Ok(false);
        }
        self.admit(Effect::Addition)?;
        // Whoever takes the monitor for anything else keeps the block waiting.
        let kind = AccessKind::Addition { monitor };
        self.rules.footprint.log_access(self.vm, access_to_lock(self.vm, monitor), kind);
        self.compare_lock(monitor, kind, site);
        let depth = self.vm.running.stack.frames.len();
        self.rules.transition.section = Some(Section { monitor, site, depth, sums });
        self.emit(Event::Acquire(lock));
        Ok(true)
    }

    /// Gives back the monitor of a block of sums, if the running thread is in one.
    #[inline]
    pub(super) fn leave_section(&mut self, lock: Lock) -> Outcome<bool> {
        let is_its = |section: &mut Section| lock == Lock::Monitor(section.monitor);
        if self.rules.transition.section.take_if(is_its).is_none() {
            return Ok(false);
        }
        self.admit(Effect::None)?;
        self.emit(Event::Release(lock));
        Ok(true)
    }

    /// For a thread that does more in a block of sums than to add. The race check does not know of
    /// its monitor, so it must not go on.
    #[cold]
    pub(super) fn give_up_section(&mut self, site: Site) -> Trap {
        self.rules.assumptions.refine(Refinement::OrderedAddition(site));
        Trap::stop(Stop::Invalidated)
    }

    /// Predicates, looks at stacks and stale reads can all tell the order of two additions.
    fn may_commute(&self) -> bool {
        let (rules, assumptions) = (&self.rules, &self.rules.assumptions);
        assumptions.additions.may_commute
            && assumptions.is_reducing
            && !assumptions.has_predicates
            && !assumptions.are_stacks_observed
            && !rules.reorders()
            && rules.sampling.is_none()
            && rules.transition.atomic_depth == 0
            && rules.is_searching(self.vm)
    }

    /// A trace need not name the assumption, since a replay pauses only where it is told to.
    fn commutes_at(&mut self, site: Site) -> bool {
        let assumptions = &mut self.rules.assumptions;
        !assumptions.additions.ordered.contains(&site)
            && assumptions.rely_on(Assumption::COMMUTING_ADDITIONS)
    }

    /// The program's call that has led to an atomic addition, unless the result is used. Natives
    /// may look into the atomics that the JDK keeps for itself.
    fn site_of_addition(&mut self, is_in_region: bool) -> Option<Site> {
        let (frames, facts) = (&self.vm.running.stack.frames, self.rules.facts());
        let is_plumbing = |frame: &&Frame| (facts.acts_for_caller)(frame.body.method.class);
        let caller = frames.iter().rfind(|frame| !is_plumbing(frame))?;
        if caller.body.method.class.is_system || caller.flags & ATOMIC != 0 {
            return None;
        }
        let results = &mut self.rules.assumptions.additions.results;
        for frame in frames.iter().rev() {
            let find = || {
                let fate = frame.body.code.fate(frame.body.liveness(), frame.pc)?;
                fate.stores.is_empty().then_some(!fate.is_returned)
            };
            let is_dropped = is_in_region || (*results.entry(site_of(frame)).or_insert_with(find))?;
            if is_dropped {
                return Some(site_of(caller));
            } else if frame.flags & RETRY != 0 {
                break;
            }
        }
        None
    }
}
