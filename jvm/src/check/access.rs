//! Watches the accesses to shared objects: which are places to switch, and what they leave behind
//! for the race check.

use super::knowledge::{Lesson, Site};
use super::turn::Effect;
use super::{EventKind, Lock};
use crate::program::LocationId;
use crate::thread::frame_flags::{QUIET, STEP};
use crate::trap::Cause;
use crate::{Mode, Order, Outcome, Ref, Trap, Vm};

/// An access to the bytes `start..end` of a shared object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Access {
    pub object: Ref,
    pub start: u32,
    pub end: u32,
    pub location: LocationId,
    pub mode: Mode,
    pub order: Order,
    /// Zero for a field.
    pub element_size: u8,
}

/// An access, with what the race check needs to know about it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Footstep {
    pub access: Access,
    pub thread: u16,
    pub site: Site,
    pub lock: Option<Lock>,
    pub role: Role,
    /// It covers more than one array element at once.
    pub is_bulk: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// Plain, and assumed not to race.
    Assumed,
    /// Plain, and a place to switch threads. A race on it is reported, unless it is a library's
    /// deliberate one.
    Switch { is_reported: bool },
    /// Volatile or the like.
    Synchronizing,
    /// Inside an atomic block, or a library operation that counts as one step.
    InStep,
}

impl Vm {
    #[inline]
    pub(crate) fn access(&mut self, access: Access) -> Outcome<()> {
        if access.mode == Mode::Read && self.knowledge.ignores_reads(access.location) {
            return Ok(());
        }
        self.watch(access)
    }

    fn watch(&mut self, access: Access) -> Outcome<()> {
        let top = *self.stack.top();
        self.watch_for_telltales(access);
        if top.flags & QUIET != 0 {
            return Ok(());
        }
        if let Some(look) = self.turn.look {
            return self.access_in_look(look, access);
        }
        if self.knowledge.is_reducing && !self.knowledge.is_written(access.location) {
            if access.mode == Mode::Read {
                self.pass(Effect::None)?;
                self.observe_access(access);
                return Ok(());
            }
            self.knowledge.learn(Lesson::Written(access.location));
        }
        let site = (top.body.method.id, top.pc);
        let is_element = access.element_size != 0;
        let is_observed = access.mode == Mode::Write && self.knowledge.is_observed(access.location);
        let is_switch = !self.knowledge.is_reducing
            || is_observed
            || self.knowledge.is_racy(access.location, is_element.then_some(site));
        let is_bulk = is_element && access.end - access.start > access.element_size.into();
        let role = match access.order {
            _ if top.flags & STEP != 0 || self.turn.atomic_depth > 0 => Role::InStep,
            Order::Opaque | Order::Relaxed | Order::Volatile => Role::Synchronizing,
            Order::Plain if is_switch => Role::Switch { is_reported: false },
            Order::Plain => Role::Assumed,
        };
        self.pass(if role == Role::Assumed { Effect::Plain } else { Effect::Ordered })?;
        if matches!(role, Role::Switch { .. })
            && self.observer.as_ref().is_some_and(|it| it.stops_before(site))
        {
            return Err(Trap(Cause::Pause));
        }
        self.observe_access(access);
        self.log_access(access, role);
        if is_observed {
            self.show_to_predicates();
        }
        self.turn.has_user_write |=
            access.mode == Mode::Write && top.body.method.class.is_user_code;
        // Until it is known not to race, another thread may be waiting for this write.
        self.turn.has_progressed |=
            access.mode == Mode::Write || self.knowledge.is_read_before_wait(site);
        // No other turn out of this state can reach an object made in this one, but may use its address.
        if self.has_rivals() && !self.is_fresh(access.object) {
            let role = match role {
                Role::Switch { .. } => {
                    Role::Switch { is_reported: self.reports_races_here(access) }
                }
                other => other,
            };
            let (thread, lock) = (self.current as u16, self.turn.lock);
            self.leave_footstep(Footstep { access, thread, site, lock, role, is_bulk });
        }
        Ok(())
    }

    #[inline]
    fn observe_access(&mut self, access: Access) {
        self.emit(|vm| {
            let is_users = !vm.is_in_step() && vm.reports_races_here(access);
            EventKind::Access { access, is_users }
        });
    }

    /// Logs an access, merged with a recent one if it repeats or continues that.
    fn leave_footstep(&mut self, new: Footstep) {
        const RECENT: usize = 8;
        const LONG: usize = 4096;
        for old in self.turn.footprint.iter_mut().rev().take(RECENT) {
            let (earlier, access) = (&mut old.access, new.access);
            if (earlier.object, earlier.mode, earlier.location)
                == (access.object, access.mode, access.location)
                && (old.site, old.thread, old.lock, old.role)
                    == (new.site, new.thread, new.lock, new.role)
                && access.start <= earlier.end
                && earlier.start <= access.end
            {
                (earlier.start, earlier.end) =
                    (earlier.start.min(access.start), earlier.end.max(access.end));
                old.is_bulk |= new.is_bulk;
                return;
            }
        }
        let footprint = &mut self.turn.footprint;
        if footprint.len() == footprint.capacity() && footprint.len() >= LONG {
            super::races::sort_and_deduplicate(footprint);
            footprint.reserve(footprint.len());
        }
        footprint.push(new);
    }
}
