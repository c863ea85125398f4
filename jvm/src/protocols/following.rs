//! Counts the calls that protocols name.
//!
//! The dispatch loop leaves such a call to [`Vm::enter`], through which reflection and method
//! handles go too. A native may run again, so its caller is marked [`COUNTING`] until the call has a
//! frame or a result. That frame is [`COUNTED`], which keeps the object among its caller's registers.

use classfile::code::{Call, CallKind, Op};
use smallvec::SmallVec;
use temporal::Protocol;

use super::ProtocolScope::{EachInstance, EachThread, Object};
use super::ledger::Entry;
use crate::check::Aspect;
use crate::thread::FrameFlags;
use crate::thread::frame_flags::{COUNTED, COUNTING};
use crate::{MethodRef, Mode, Outcome, Ref, Trap, Value, Vm};

impl Vm {
    /// Takes a call of the top frame away from the dispatch loop, if it is to be counted.
    #[cold]
    pub(crate) fn divert_counted_call(
        &self,
        call: &Call,
        resolved: Option<MethodRef>,
    ) -> Outcome<()> {
        let Some(resolved) = resolved.filter(|&it| self.may_be_counted(it)) else { return Ok(()) };
        let registers = &self.stack.registers[self.stack.top().base as usize..];
        let arguments: SmallVec<[u64; 8]> =
            call.arguments.iter().map(|&register| registers[usize::from(register)]).collect();
        let object = Ref::from_register(arguments[0]);
        if self.stack.top().flags & COUNTING == 0 && self.sequences(object, resolved).is_empty() {
            return Ok(());
        }
        let method = match call.kind {
            CallKind::Special => resolved,
            _ => self.class_of(object).select(resolved)?,
        };
        Err(Trap::tail_call(method, &arguments))
    }

    /// Moves on the sequences that a call of the top frame is part of, unless that has been done.
    pub(crate) fn count_call(&mut self, method: MethodRef, arguments: &[u64]) -> Outcome<()> {
        if !self.program.protocols.are_in_use() || !self.may_be_counted(method) {
            return Ok(());
        }
        let (object, top) = (Ref::from_register(arguments[0]), self.stack.frames.len() - 1);
        if self.stack.top().flags & COUNTING != 0 || self.first_argument_at(top) != Some(object) {
            return Ok(());
        }
        let sequences = self.sequences(object, method);
        if sequences.is_empty() {
            return Ok(());
        }
        self.end_step();
        self.ordered_and_logged(true)?;
        self.log_aspect(object, Aspect::Protocol, Mode::Write);

        let (protocols, name) = (&self.program.protocols, method.name);
        let after =
            |entry: &Entry| protocols.automaton(entry.protocol).after(entry.position?, name);
        if let Some(broken) = sequences.iter().find(|entry| after(entry).is_none()) {
            let complaint = self.complaint(broken, &format!("does not allow {name} here"));
            return Err(self.violation(complaint)?);
        }
        self.narrate_in_call(|_| Some(format!("{name} counts for the protocol")));
        for entry in sequences {
            let moved = Entry { position: after(&entry), ..entry };
            let is_as_new = moved.position == Some(Protocol::START) && self.is_complete(&moved);
            if is_as_new && self.would_start_anew(&moved) {
                self.strike_from_ledger(moved);
            } else {
                self.record_in_ledger(moved);
            }
        }
        self.stack.frames[top].flags |= COUNTING;
        self.next_action();
        Ok(())
    }

    /// The top frame's call has got a frame, a result or a throwable. Gives the flag for that frame.
    #[inline]
    pub(crate) fn end_counting(&mut self) -> FrameFlags {
        match self.stack.frames.last_mut() {
            Some(top) if top.flags & COUNTING != 0 => {
                top.flags &= !COUNTING;
                COUNTED
            }
            _ => 0,
        }
    }

    /// This depends on other executions, so it may only spare a look at the state.
    fn may_be_counted(&self, method: MethodRef) -> bool {
        !method.is_static()
            && self.turn.look.is_none()
            && self.program.protocols.any_mentions(method.name)
    }

    /// The sequences that a call would be part of, those that would start with it included.
    fn sequences(&self, object: Ref, method: MethodRef) -> Vec<Entry> {
        let (mut sequences, mut new) = (Vec::new(), Vec::new());
        for entry in self.ledger() {
            let is_declaration = entry.position.is_none();
            let thread = if entry.scope == EachThread { self.current_thread() } else { Ref::NULL };
            let applies = match entry.scope {
                EachInstance if is_declaration => {
                    self.is_instance(object, self.mirrored_class(entry.target))
                        && (!self.class_of(object).is_system || self.is_called_by_user())
                }
                _ => entry.target == object && (is_declaration || entry.thread == thread),
            };
            let protocol = self.program.protocols.automaton(entry.protocol);
            if applies && protocol.mentions(method.name) && !self.is_within_call(object, protocol) {
                let position = entry.position.or(Some(Protocol::START));
                let list = if is_declaration { &mut new } else { &mut sequences };
                list.push(Entry { target: object, thread, position, ..entry });
            }
        }
        for entry in new {
            if !sequences.iter().any(|known| known.is_about_the_same_as(&entry)) {
                sequences.push(entry);
            }
        }
        sequences
    }

    /// Whether the next call would start this sequence again if it were not in the ledger.
    fn would_start_anew(&self, entry: &Entry) -> bool {
        match entry.scope {
            Object => false,
            EachThread => true,
            EachInstance => !self.class_of(entry.target).is_system,
        }
    }

    /// Whether the running thread is in a call on the object that the protocol has counted.
    fn is_within_call(&self, object: Ref, protocol: &Protocol) -> bool {
        self.stack.frames.iter().enumerate().any(|(depth, frame)| {
            // A model may have handed the call over to a static method of another name.
            let method = frame.body.method;
            frame.flags & COUNTED != 0
                && self.first_argument_at(depth - 1) == Some(object)
                && (method.is_static() || protocol.mentions(method.name))
        })
    }

    /// That of the call at which a frame is, if it is a reference.
    fn first_argument_at(&self, depth: usize) -> Option<Ref> {
        let frame = &self.stack.frames[depth];
        let Op::Invoke { call, .. } = &frame.body.code.ops[frame.pc as usize] else { return None };
        self.stack.live_reference(depth, *call.arguments.first()?)
    }

    fn is_called_by_user(&self) -> bool {
        self.stack.top().body.method.class.is_generated_for_user()
            || self.accessing_code().is_some_and(|method| method.class.is_user_code)
    }
}
