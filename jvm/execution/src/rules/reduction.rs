//! Decides where a transition ends: the reduction itself.
//!
//! A transition has the shape that Lipton's theory of movers allows to be run without a switch:
//!
//! 1. plain accesses not known to race, uncontended operations, additions that commute, and at most
//!    one acquisition of a contended lock;
//! 2. at most one operation whose order among threads matters;
//! 3. releases.
//!
//! What no other thread can notice goes anywhere. The thread pauses before whatever would break
//! the shape. The race check tests the assumption that the plain accesses do not race.

use vm::frame_flags::{ATOMIC, FRAMEWORK, UNOBSERVED};
use vm::{Event, Lock, Mode, Outcome, Ref, Trap};
use weak_memory::{Holder, Part};

use super::{Checking, Rules};
use crate::assumptions::{Refinement, site_of};
use crate::footprint::Aspect;
use crate::races::AccessKind;
use crate::sampling::{Pending, Signal};
use crate::transition::{Company, Stage};
use crate::waits::Awaited;

/// What an operation is to the shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    None,
    Plain,
    /// It commutes with its like, and is assumed to meet nothing else.
    Addition,
    /// It synchronises, and is assumed to meet nothing that it conflicts with.
    Uncontended,
    Acquire(Lock),
    Ordered,
    Release,
}

impl Checking<'_> {
    /// Lets an operation into the transition, or pauses before it.
    #[inline]
    pub(super) fn admit(&mut self, effect: Effect) -> Outcome<()> {
        if !self.vm.state.heap.is_frozen() || self.rules.transition.evaluating.is_some() {
            return Ok(());
        }
        let flags = self.vm.top().flags;
        if flags & UNOBSERVED != 0 {
            return Ok(());
        }
        if let Some(section) = &self.rules.transition.section
            && !matches!(effect, Effect::None | Effect::Addition)
        {
            return Err(self.give_up_section(section.site));
        }
        let is_steered = match &mut self.rules.steering {
            Some(steering) => steering.arrive(self.vm)?,
            None => false,
        };
        let in_region = flags & ATOMIC != 0;
        // `getState` lets other threads see who holds a lock.
        let is_seen =
            matches!(effect, Effect::Acquire(_) | Effect::Release) && self.shows_thread_states();
        if is_seen {
            self.rules.footprint.log_opaque(self.vm);
        }
        let has_rivals = self.has_rivals();
        let (running, Rules { transition, assumptions, sampling, repetition, .. }) =
            (&self.vm.running, &mut *self.rules);
        if effect == Effect::None || transition.atomic_depth > 0 {
            return Ok(());
        }
        let caller = || running.stack.frames.iter().rposition(|frame| frame.flags & ATOMIC == 0);
        let region_owner = if in_region { (caller(), flags & FRAMEWORK) } else { (None, 0) };
        let effect = match effect {
            _ if in_region
                && transition.is_region_open
                && transition.region_owner == region_owner =>
            {
                if !matches!(effect, Effect::Addition | Effect::Uncontended) {
                    transition.stage = Stage::Committed;
                }
                return Ok(());
            }
            Effect::Release if in_region && !is_seen => Effect::Release,
            Effect::Addition | Effect::Uncontended => effect,
            _ if in_region || is_seen || !assumptions.is_reducing => Effect::Ordered,
            effect => effect,
        };
        if transition.is_probe && (effect != Effect::Plain || transition.is_strict_probe) {
            return Err(Trap::pause());
        }
        let breaks_shape = match effect {
            Effect::None | Effect::Release => false,
            Effect::Plain | Effect::Addition | Effect::Uncontended | Effect::Ordered => {
                transition.stage == Stage::Committed
            }
            // Pausing between two acquisitions is what lets a deadlock form.
            Effect::Acquire(_) => transition.stage != Stage::Start,
        };
        // The collector can come between a reference that is dropped and the operation that says so.
        let is_before_collection = assumptions.is_reachability_observed
            && transition.has_plain_access
            && matches!(effect, Effect::Acquire(_) | Effect::Ordered);
        let must_end =
            (breaks_shape || is_before_collection) && has_rivals || transition.is_evaluation_due;
        if must_end && !is_steered && transition.last_passed != running.instructions {
            return Err(Trap::pause());
        }
        let goes_on_solo = breaks_shape && transition.company == Company::Bystanders;
        transition.merged +=
            usize::from(goes_on_solo && effect != Effect::Plain || effect == Effect::Uncontended);
        if goes_on_solo && repetition.count() {
            transition.end_solo();
        }
        transition.last_passed = running.instructions;
        transition.is_region_open =
            in_region && matches!(effect, Effect::Ordered | Effect::Uncontended);
        transition.region_owner = region_owner;
        match effect {
            Effect::None | Effect::Plain | Effect::Addition => {
                transition.has_plain_access = true;
                return Ok(());
            }
            Effect::Uncontended => {}
            Effect::Acquire(lock) if transition.stage == Stage::Start && sampling.is_none() => {
                // Another transition out of this state may give its own new lock the same address.
                let is_new = transition.has_made(&self.vm.state.heap, lock.object());
                (transition.stage, transition.lock) = (Stage::Acquired, (!is_new).then_some(lock));
            }
            _ => transition.stage = Stage::Committed,
        }
        transition.has_progressed = true;
        Ok(())
    }

    /// [`vm::Operation::Visible`], if `is_ordered`. Use this where that depends on the refinements,
    /// so that a replay, which has none, still counts the same places.
    pub fn ordered_if(&mut self, is_ordered: bool) -> Outcome<()> {
        self.ordered_in_time(is_ordered)?;
        self.emit(Event::Synchronize);
        Ok(())
    }

    /// [`Checking::ordered_if`], for an operation that makes nothing happen before anything else.
    pub fn ordered_in_time(&mut self, is_ordered: bool) -> Outcome<()> {
        self.ordered_unlogged(is_ordered)?;
        if is_ordered {
            self.rules.footprint.log_opaque(self.vm);
        }
        Ok(())
    }

    /// [`Checking::ordered_in_time`], for an operation that begins or ends a wait for `awaited`.
    pub fn ordered_for(&mut self, is_ordered: bool, awaited: Awaited) -> Outcome<()> {
        self.ordered_unlogged(is_ordered)?;
        if is_ordered {
            self.announce_awaited(awaited);
        }
        Ok(())
    }

    /// The same where no switch is needed, or one has just been announced.
    pub fn announce_awaited(&mut self, awaited: Awaited) {
        self.rules.footprint.log_awaited(self.vm, awaited);
    }

    /// Announces a read that needs no switch now, but would have had another result earlier.
    pub fn announce_late_read(&mut self) {
        self.rules.footprint.log_opaque(self.vm);
    }

    /// Ends the transition first if it is past the operation whose order matters. This orders
    /// nothing.
    pub fn pause_if_committed(&mut self) -> Outcome<()> {
        self.rules.transition.company = Company::Rivals;
        self.admit(Effect::Plain)
    }

    /// Lets only releases follow in this transition. This orders nothing, and needs no switch
    /// before it.
    pub fn commit(&mut self) -> Outcome<()> {
        self.admit(Effect::Release)
    }

    pub(super) fn ordered_on(&mut self, object: Ref, aspect: Aspect) -> Outcome<()> {
        self.admit_on(object, aspect)?;
        self.signal(Signal::Changed(object));
        let part = if matches!(aspect, Aspect::Permit) { Part::Permit } else { Part::Model };
        self.exchange(Holder::Object(object.0, part));
        self.emit(Event::Synchronize);
        Ok(())
    }

    /// Admits an operation whose order matters among those on this aspect of an object.
    pub(super) fn admit_on(&mut self, object: Ref, aspect: Aspect) -> Outcome<()> {
        self.ordered_unlogged(true).inspect_err(|_| self.note_pending(Pending::On(object)))?;
        self.rules.footprint.log_aspect(self.vm, object, aspect, Mode::Write);
        Ok(())
    }

    /// [`Checking::ordered_in_time`], for a caller that logs what its operation is about.
    pub(super) fn ordered_unlogged(&mut self, is_ordered: bool) -> Outcome<()> {
        self.admit_synchronization(if is_ordered { Effect::Ordered } else { Effect::None })
    }

    pub(super) fn acquire(&mut self, lock: Lock) -> Outcome<()> {
        if self.enter_section(lock)? || self.acquire_uncontended(lock)? {
            return Ok(());
        }
        let admitted = match lock {
            Lock::Initialization(_) => self.admit(Effect::Acquire(lock)),
            _ => self.admit_synchronization(Effect::Acquire(lock)),
        };
        admitted.inspect_err(|_| self.note_pending(Pending::On(lock.object())))?;
        self.rules.footprint.log_lock(self.vm, lock);
        match self.rules.sampling {
            _ if matches!(lock, Lock::Initialization(_)) => {}
            Some(_) => self.find_contention(lock),
            None => self.compare_lock(lock.object(), AccessKind::Atomic, site_of(self.vm.top())),
        }
        self.emit(Event::Acquire(lock));
        Ok(())
    }

    pub(super) fn release(&mut self, lock: Lock) -> Outcome<()> {
        if self.leave_section(lock)? || self.release_uncontended(lock)? {
            return Ok(());
        }
        if let Lock::Initialization(_) = lock {
            self.admit(Effect::Release)?;
            // A predicate that needs the class has had no answer meanwhile.
            if self.rules.assumptions.has_predicates {
                self.show_to_predicates();
            }
        } else {
            self.admit_synchronization(Effect::Release)?;
        }
        self.emit(Event::Release(lock));
        Ok(())
    }

    /// Admits an operation that is no access. What a predicate learns from those has no location,
    /// so one that makes any is taken to see them all.
    #[inline]
    pub(super) fn admit_synchronization(&mut self, effect: Effect) -> Outcome<()> {
        let Rules { assumptions, transition, .. } = &*self.rules;
        if !assumptions.has_predicates || effect == Effect::None {
            return self.admit(effect);
        }
        match (transition.evaluating, assumptions.is_synchronization_observed) {
            (None, false) => self.admit(effect)?,
            (None, true) => self.admit(Effect::Ordered).map(|()| self.show_to_predicates())?,
            (Some(_), false) if !self.is_initializing() => {
                self.rules.assumptions.refine(Refinement::SynchronizationObserved);
            }
            (Some(_), _) => {}
        }
        Ok(())
    }

    /// Whether the search has another thread that could go first.
    #[inline]
    pub(super) fn has_rivals(&self) -> bool {
        match self.rules.transition.company {
            Company::Rivals => !self.rules.has_one_schedule(),
            // What it reads at first is logged, since it may block and be undone.
            Company::Bystanders => {
                self.rules.transition.stage == Stage::Start
                    || !self.rules.bystanders.are_undisturbed(self.vm)
            }
            Company::Nobody => false,
        }
    }
}
