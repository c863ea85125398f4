//! Turns the events of a replay into the entries of its narration.

use classfile::access;
use classfile::code::Op;
use classfile::descriptor::BasicType;
use vm::{
    Access, Blocker, Event, Location, Lock, Mode, Observer, Order, Ref, Suspension, Value, Vm,
    Wakeup, Woken, widen,
};

use super::calls::op_of;
use super::{Doings, Entry, Narration, OwnAccess, WHOLE, What};
use crate::findings::enumeration;
use crate::focus::Focus;
use crate::naming::{Datum, Slot};

/// Enough to tell whether a call has met another thread.
const MAX_SLOTS_OF_A_CALL: usize = 64;

/// One call may start thousands of threads.
const MAX_REMARKS: usize = 16;

impl Observer for Narration {
    fn observe(&mut self, vm: &mut Vm, event: &Event<'_>) {
        // Until then the two would have been the same.
        if self.closer.is_none() && enters_library(vm, event) {
            self.closer = Some(Box::new(Self { focus: Focus::Libraries, ..self.clone() }));
        }
        self.hear(vm, event);
        if let Some(closer) = &mut self.closer {
            closer.hear(vm, event);
        }
    }

    fn follows_ops(&self) -> bool {
        !self.is_skipping
    }
}

fn enters_library(vm: &Vm, event: &Event<'_>) -> bool {
    match event {
        Event::Op => vm.top().body.method.class.is_library(),
        Event::Resume(_) => vm.frames().any(|it| it.method.class.is_library()),
        _ => false,
    }
}

impl Narration {
    fn hear(&mut self, vm: &Vm, event: &Event<'_>) {
        self.time += 1;
        if let Some(memory) = self.memory.as_mut().filter(|_| !self.is_probing) {
            memory.observe(vm, event, self.focus);
        }
        match *event {
            Event::Replay => {
                self.first_tick = vm.running.ticks;
                self.sightings.add_live_variables(vm);
            }
            Event::Step { is_of_clock, .. } => self.begin_step(is_of_clock),
            Event::Resume(thread) if !self.is_probing => self.resume(vm, thread),
            Event::Probe => {
                self.attention.advance_to(vm.running.ticks - self.first_tick);
                self.is_probing = true;
                self.stop_skipping(vm);
            }
            Event::Fail(chain) => self.fatal = chain.to_vec(),
            Event::Suspend(_) if self.is_skipping => self.add_omission(vm),
            _ if self.is_skipping => {}

            Event::Op if self.focus.follows(vm.top()) => {
                self.follow_calls(vm);
                if self.focus == Focus::User {
                    self.sightings.add_new_variables(vm);
                }
            }
            Event::Unwind { throwable, handler } if self.focus.follows(vm.top()) => {
                self.follow_throwable(vm, throwable);
                if handler.is_some_and(|it| it.catch_index != 0) {
                    self.add(vm, What::Catch(throwable));
                }
            }
            Event::Suspend(suspension) => self.add_suspension(vm, suspension),
            Event::Start(number) => self.add_start(vm, vm.state.threads[number].status.object),
            Event::Signal { object, woken } => self.add_signal(vm, object, woken),

            Event::Wait | Event::Choice | Event::Wakeup(Wakeup::TimedOut, Blocker::Sleep) => {
                self.remark(vm, None)
            }
            Event::Wakeup(Wakeup::TimedOut, _) => self.remark(vm, Some("times out".to_owned())),
            Event::Wakeup(Wakeup::Spurious, _) => {
                self.remark(vm, Some("wakes for no reason".to_owned()))
            }
            Event::CountedCall(method) => {
                self.remark(vm, Some(format!("{} counts for the protocol", method.name)))
            }

            Event::Initialize(class) if class.is_user_code => {
                self.say(vm, format!("initialises the class {}", class.simple_name()))
            }
            Event::End => self.say(vm, "ends".to_owned()),
            Event::Halt => self.say(vm, "ends the program".to_owned()),
            Event::ClockMoved => self.say(vm, "moves on".to_owned()),
            Event::Proposition { name, holds } => self.say(vm, format!("({name} is now {holds})")),
            Event::Phrase(describe) => self.say(vm, describe(vm)),

            // Of a thread that is only probed, nothing counts but where it blocks.
            _ if self.is_probing => {}
            Event::Access { access, value } => self.add_access(vm, access, value),
            Event::StaleRead { access, value, .. } => self.mark_stale(vm, access, value),
            Event::Acquire(Lock::Monitor(object)) => self.add_locking(vm, object, What::Lock),
            Event::Release(Lock::Monitor(object)) => self.add_locking(vm, object, What::Unlock),
            Event::Acquire(Lock::Library(_))
            | Event::Release(Lock::Library(_))
            | Event::Join(_)
            | Event::SeeLife(_)
            | Event::Synchronize => self.remark(vm, None),
            _ => {}
        }
    }

    /// A long step is resumed many times, and each time attention may begin or end.
    fn resume(&mut self, vm: &Vm, thread: usize) {
        let is_attending = self.attention.advance_to(vm.running.ticks - self.first_tick);
        if self.running.replace(thread).is_some_and(|last| last != thread) {
            let step = self.steps.saturating_sub(1);
            self.attention.note_switch(self.preemptions.binary_search(&step).is_ok());
        }
        // A step that goes on has not ended with a pause.
        if self.step_events > 0
            && let Some(last) = self.events.last_entry()
            && matches!(last.get().what, What::Pause)
        {
            last.remove();
            self.step_events -= 1;
        }
        if is_attending {
            self.stop_skipping(vm);
        } else {
            self.is_skipping = true;
            self.open_calls.remove(&thread);
        }
    }

    fn stop_skipping(&mut self, vm: &Vm) {
        if std::mem::take(&mut self.is_skipping) {
            self.unbroken_since = self.next_id;
            self.sightings.add_live_variables(vm);
        }
    }

    /// Marks that the running thread has done something, unless the last event says so already.
    fn add_omission(&mut self, vm: &Vm) {
        let thread = vm.current_thread();
        let id = self.next_id;
        match self.events.values_mut().next_back() {
            Some(Entry { what: What::Omission { is_of_several }, thread: first, .. }) => {
                *is_of_several |= *first != thread;
                // No event has this id, so the thread has no last one.
                self.next_id += 1;
                let participant = self.participant(vm, thread);
                (participant.last_event, participant.has_run) = (id, true);
            }
            _ => _ = self.add(vm, What::Omission { is_of_several: false }),
        }
    }

    /// Tells what the running thread does, as a phrase that follows its name.
    fn say(&mut self, vm: &Vm, phrase: String) {
        self.add(vm, What::Phrase(phrase));
    }

    /// The same, as a remark on the user's call if there is one. The call is shown in any case.
    fn remark(&mut self, vm: &Vm, remark: Option<String>) {
        match (self.doings(vm), remark) {
            (Some((.., doings)), remark) => {
                doings.synchronizes = true;
                doings.remarks.extend(remark.filter(|_| doings.remarks.len() < MAX_REMARKS));
            }
            (None, Some(phrase)) => self.say(vm, phrase),
            (None, None) => {}
        }
    }

    fn add_start(&mut self, vm: &Vm, thread: Ref) {
        let is_plain_to_see =
            self.doings(vm).is_some_and(|(_, call, _)| call.receiver == Some(thread));
        self.remark(
            vm,
            (!is_plain_to_see).then(|| format!("starts {}", vm.name_of_thread(thread))),
        );
    }

    fn add_signal(&mut self, vm: &Vm, object: Ref, woken: Woken<'_>) {
        if let Some((_, call, doings)) = self.doings(vm) {
            doings.synchronizes = true;
            doings.wakes = (call.receiver == Some(object)).then(|| match woken {
                Woken::Threads([]) | Woken::Count(0) => None,
                Woken::Threads(all) => Some(enumeration(all.iter().map(|&it| vm.thread_name(it)))),
                Woken::Count(1) => Some("one waiter".to_owned()),
                Woken::Count(count) => Some(format!("{count} waiters")),
            });
        }
    }

    fn add_suspension(&mut self, vm: &Vm, suspension: &Suspension) {
        match (suspension, vm.running.blocker) {
            (Suspension::Pause | Suspension::Tick, _) => _ = self.add(vm, What::Pause),
            (Suspension::Blocked, Blocker::Initialization { class, .. }) => {
                self.add(vm, What::BlockOnClass(class));
            }
            (Suspension::Blocked, blocker) => {
                if let Blocker::Monitor { object, .. } = blocker {
                    self.add_locking(vm, object, What::BlockOnMonitor);
                }
                if let Some((.., doings)) = self.doings(vm) {
                    doings.blocks = true;
                }
            }
            _ => {}
        }
    }

    fn add_access(&mut self, vm: &Vm, access: Access, value: Option<u64>) {
        // An update that fails, as a stale or a weak one may, must not pass for the last change.
        let is_idle = self.memory.is_some() && value.is_none() && access.order != Order::Plain;
        let mode = if is_idle { Mode::Read } else { access.mode };
        let (slot, top) = ((access.object, access.start), vm.running.stack.top());
        let field = match vm.program.location(access.location) {
            Location::Field(field) => Some(field),
            Location::Elements(_) => None,
        };
        // The JDK's static fields hold its caches and counters.
        if field.is_some_and(|field| field.is_static() && field.class.is_system) {
            return;
        }
        if !self.sliced.is_empty()
            && self.sliced.contains(&vm.program.location(access.location).to_string())
        {
            return;
        }
        let of = field.map_or_else(|| vm.element_type(access.object), |field| field.basic_type);
        let old = match field {
            Some(field) => vm.raw_read(access.object, field),
            None if (access.start as usize).is_multiple_of(of.size()) => {
                vm.raw_read_at(access.object, access.start as usize, of)
            }
            None => 0,
        };
        // What a native stores stays inside the library, and says nothing about a name.
        let new = value.filter(|_| !matches!(op_of(top), Op::Invoke { .. }));
        if mode == Mode::Write && of == BasicType::Reference {
            self.sightings.add_write(slot, new.into_iter().chain([old]).map(Ref::from_register));
        }
        let is_volatile = access.order != Order::Plain;
        let is_overtaken = mode == Mode::Read
            && self.memory.as_ref().is_some_and(|it| it.is_last_write_overtaken(slot, old));
        if self.is_own_op(vm) {
            let value: Datum = (of, new.unwrap_or(old));
            let is_final = field.is_some_and(|field| field.access & access::FINAL != 0);
            let source = self.count(vm.current_thread(), slot, mode, self.next_id);
            let (source, is_stale) = (source.filter(|_| !is_overtaken), false);
            let access = OwnAccess { slot, mode, value, is_volatile, is_final, is_stale, source };
            self.add(vm, What::Access(access));
        } else {
            self.add_to_call(vm, slot, mode, |doings, source| {
                doings.writes |= mode == Mode::Write;
                doings.synchronizes |= access.mode == Mode::Write && is_volatile;
                doings.source = doings.source.max(source.filter(|_| !is_overtaken));
            });
        }
    }

    /// Corrects the event of the access that has just been added.
    fn mark_stale(&mut self, vm: &Vm, read: Access, seen: u64) {
        if !self.is_own_op(vm) {
            if let Some((.., doings)) = self.doings(vm) {
                doings.is_stale = true;
            }
        } else if let Some(Entry { what: What::Access(access), .. }) =
            self.events.values_mut().next_back()
            && access.slot == (read.object, read.start)
        {
            (access.value.1, access.is_stale) = (widen(access.value.0, seen), true);
        }
    }

    fn add_locking(&mut self, vm: &Vm, object: Ref, what: fn(Ref) -> What) {
        let slot = (object, WHOLE);
        if self.is_own_op(vm) {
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
        note: impl FnOnce(&mut Doings, Option<super::EntryId>),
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

    /// Whether the code in focus acts by itself, and not through a native.
    fn is_own_op(&self, vm: &Vm) -> bool {
        self.focus.follows(vm.top()) && !matches!(op_of(vm.top()), Op::Invoke { .. })
    }
}
