//! What the interpreter and the natives tell a narration. Outside a replay, none of it has any effect.

use classfile::access;
use classfile::code::Op;
use classfile::descriptor::BasicType;

use super::calls::{is_users, op_of};
use super::{Doings, Narration, Touch, WHOLE, What};
use crate::check::naming::{Datum, Slot};
use crate::check::{Access, EventKind, Lock};
use crate::interpreter::Suspension;
use crate::program::Location;
use crate::{Blocker, Mode, Order, Ref, Value, Vm};

/// Enough to tell whether a call has met another thread.
const MAX_SLOTS_OF_A_CALL: usize = 64;

impl Vm {
    /// Tells what the running thread does, as a phrase that follows its name.
    #[inline]
    pub fn narrate(&mut self, describe: impl FnOnce(&Vm) -> String) {
        self.with_narration(|narration, vm| _ = narration.add(vm, What::Phrase(describe(vm))));
    }

    /// The same, as a remark on the user's call if there is one. The call is shown in any case.
    #[inline]
    pub fn narrate_in_call(&mut self, describe: impl FnOnce(&Vm) -> Option<String>) {
        self.with_narration(|narration, vm| match (narration.doings(vm), describe(vm)) {
            (Some((.., doings)), remark) => {
                doings.synchronizes = true;
                doings.remarks.extend(remark);
            }
            (None, Some(phrase)) => _ = narration.add(vm, What::Phrase(phrase)),
            (None, None) => {}
        });
    }

    /// Tells of a `notify` or a `signal`. `woken` says whom it wakes, if anybody.
    #[inline]
    pub fn narrate_signal(&mut self, object: Ref, woken: impl FnOnce(&Vm) -> Option<String>) {
        self.with_narration(|narration, vm| {
            if let Some((_, call, doings)) = narration.doings(vm) {
                doings.synchronizes = true;
                doings.wakes = (call.receiver == Some(object)).then(|| woken(vm));
            }
        });
    }

    pub(crate) fn narrate_start(&mut self, thread: Ref) {
        self.with_narration(|narration, vm| {
            let phrase = format!("starts {}", vm.name_of_thread(thread));
            match narration.doings(vm) {
                Some((_, call, doings)) => {
                    doings.synchronizes = true;
                    doings.remarks.extend((call.receiver != Some(thread)).then_some(phrase));
                }
                None => _ = narration.add(vm, What::Phrase(phrase)),
            }
        });
    }

    /// `chain` holds the throwable that ends the running thread, then its causes.
    pub(crate) fn narrate_failure(&mut self, chain: impl Iterator<Item = Ref>) {
        self.with_narration(|narration, _| narration.fatal = chain.collect());
    }

    /// Before the first step, while no thread runs.
    pub(in crate::check) fn begin_narration(&mut self) {
        self.with_narration(|narration, vm| narration.sightings.add_live_variables(vm));
    }

    /// Before each op. The top frame's `pc` is up to date.
    #[inline]
    pub(crate) fn narrate_op(&mut self) {
        if is_users(self.stack.top()) {
            self.with_narration(|narration, vm| {
                narration.follow_calls(vm);
                narration.sightings.add_new_variables(vm);
            });
        }
    }

    /// For each frame that a throwable gets to, while it is the top one.
    #[inline]
    pub(crate) fn narrate_throwable(&mut self, throwable: Ref, is_caught: bool) {
        if self.is_narrating() && is_users(self.stack.top()) {
            self.with_narration(|narration, vm| {
                narration.follow_throwable(vm, throwable);
                if is_caught {
                    narration.add(vm, What::Catch(throwable));
                }
            });
        }
    }

    /// While the thread's stack is still the running one.
    pub(crate) fn narrate_suspension(&mut self, suspension: &Suspension) {
        self.with_narration(|narration, vm| match (suspension, vm.blocker) {
            (Suspension::Pause | Suspension::Tick, _) => _ = narration.add(vm, What::Pause),
            (Suspension::Blocked, Blocker::Initialization { class, .. }) => {
                narration.add(vm, What::BlockOnClass(class));
            }
            (Suspension::Blocked, blocker) => {
                if let Blocker::Monitor { object, .. } = blocker {
                    narration.add_locking(vm, object, What::BlockOnMonitor);
                }
                if let Some((.., doings)) = narration.doings(vm) {
                    doings.blocks = true;
                }
            }
            _ => {}
        });
    }

    #[cold]
    pub(in crate::check) fn narrate_event(&mut self, event: &EventKind) {
        // Of a thread that is only tried, nothing counts but where it blocks.
        if self.turn.must_not_progress {
            return;
        }
        self.with_narration(|narration, vm| match *event {
            EventKind::Access { access, .. } => narration.add_access(vm, access),
            EventKind::Acquire(Lock::Monitor(object)) => {
                narration.add_locking(vm, object, What::Lock)
            }
            EventKind::Release(Lock::Monitor(object)) => {
                narration.add_locking(vm, object, What::Unlock)
            }
            EventKind::Acquire(Lock::Initialization(_))
            | EventKind::Release(Lock::Initialization(_)) => {}
            _ => {
                if let Some((.., doings)) = narration.doings(vm) {
                    doings.synchronizes = true;
                }
            }
        });
    }
}

impl Narration {
    fn add_access(&mut self, vm: &Vm, access: Access) {
        let (slot, mode, top) = ((access.object, access.start), access.mode, vm.stack.top());
        let field = match vm.program.locations[access.location as usize] {
            Location::Field(field) => Some(field),
            Location::Elements(_) => None,
        };
        // The JDK's static fields hold its caches and counters.
        if field.is_some_and(|field| field.is_static() && field.class.is_system) {
            return;
        }
        let of = field.map_or_else(|| vm.element_type(access.object), |field| field.basic_type);
        let old = match field {
            Some(field) => vm.read_field(access.object, field),
            None if (access.start as usize).is_multiple_of(of.size()) => {
                vm.read_bytes(access.object, access.start as usize, of)
            }
            None => 0,
        };
        let new = match *op_of(top) {
            Op::PutField { src, .. } | Op::PutStatic { src, .. } | Op::ArrayStore { src, .. } => {
                Some(vm.stack.registers[top.base as usize + usize::from(src)])
            }
            _ => None,
        };
        if mode == Mode::Write && of == BasicType::Reference {
            self.sightings.add_write(slot, new.into_iter().chain([old]).map(Ref::from_register));
        }
        let is_volatile = access.order != Order::Plain;
        if is_own_op(vm) {
            let value: Datum = (of, new.unwrap_or(old));
            let is_final = field.is_some_and(|field| field.access & access::FINAL != 0);
            let source = self.count(vm.current_thread(), slot, mode, self.next_id);
            self.add(vm, What::Access(Touch { slot, mode, value, is_volatile, is_final, source }));
        } else {
            self.add_to_call(vm, slot, mode, |doings, source| {
                doings.writes |= mode == Mode::Write;
                doings.synchronizes |= mode == Mode::Write && is_volatile;
                doings.source = doings.source.max(source);
            });
        }
    }

    fn add_locking(&mut self, vm: &Vm, object: Ref, what: fn(Ref) -> What) {
        let slot = (object, WHOLE);
        if is_own_op(vm) {
            self.count(vm.current_thread(), slot, Mode::Write, self.next_id);
            self.add(vm, what(object));
        } else {
            self.add_to_call(vm, slot, Mode::Write, |_, _| {});
        }
    }

    /// `note` also gets the last write to the slot, unless that is the call's own.
    fn add_to_call(
        &mut self,
        vm: &Vm,
        slot: Slot,
        mode: Mode,
        note: impl FnOnce(&mut Doings, Option<super::EventId>),
    ) {
        let Some((id, call, _)) = self.doings(vm) else {
            // What a pool's worker does between two tasks is not told, but others may see it.
            self.count(vm.current_thread(), slot, mode, self.next_id);
            self.next_id += 1;
            return;
        };
        let source = self.count(vm.current_thread(), slot, mode, id);
        let is_own = |&source: &u64| {
            self.event(source).and_then(|it| it.call()).is_some_and(|it| it.id == call.id)
        };
        let source = source.filter(|source| !is_own(source));
        if let Some((.., doings)) = self.doings(vm) {
            if doings.slots.len() < MAX_SLOTS_OF_A_CALL && !doings.slots.contains(&slot) {
                doings.slots.push(slot);
            }
            note(doings, source);
        }
    }
}

/// Whether the user's code acts by itself, and not through a native.
fn is_own_op(vm: &Vm) -> bool {
    is_users(vm.stack.top()) && !matches!(op_of(vm.stack.top()), Op::Invoke { .. })
}
