//! Tells the runtime of the calls that it follows.
//!
//! The dispatch loop leaves such a call to [`Context::enter`], through which reflection and method
//! handles go too. A native may run again, so its caller is marked [`ANNOUNCING`] until the call has
//! a frame or a result. That frame is [`ANNOUNCED`].

use std::sync::atomic::Ordering::Relaxed;

use classfile::code::{Call, CallKind};
use smallvec::SmallVec;

use crate::class::MethodRef;
use crate::context::Context;
use crate::frame_flags::{ANNOUNCED, ANNOUNCING, FrameFlags};
use crate::runtime::Operation;
use crate::trap::{Outcome, Trap};
use crate::value::{Ref, Value};

impl Context<'_> {
    /// Takes a call of the top frame away from the dispatch loop, if the runtime follows it.
    #[cold]
    pub(super) fn divert_followed_call(
        &self,
        call: &Call,
        resolved: Option<MethodRef>,
    ) -> Outcome<()> {
        let Some(resolved) = resolved.filter(|it| !it.is_static()) else { return Ok(()) };
        let registers = &self.running.stack.registers[self.top().base as usize..];
        let receiver = Ref::from_register(registers[usize::from(call.arguments[0])]);
        if self.top().flags & ANNOUNCING == 0
            && !self.runtime.follows_call(self, resolved, receiver)
        {
            return Ok(());
        }
        let method = match call.kind {
            CallKind::Special => resolved,
            _ => self.class_of(receiver).select(resolved)?,
        };
        let arguments: SmallVec<[u64; 8]> =
            call.arguments.iter().map(|&register| registers[usize::from(register)]).collect();
        Err(Trap::tail_call(method, &arguments))
    }

    /// Tells the runtime of a call of the top frame, unless that has been done.
    pub(super) fn announce_call(&mut self, method: MethodRef, arguments: &[u64]) -> Outcome<()> {
        if !self.program.has_followed_calls.load(Relaxed) || method.is_static() {
            return Ok(());
        }
        let (receiver, stack) = (Ref::from_register(arguments[0]), &self.running.stack);
        let top = stack.frames.len() - 1;
        if stack.top().flags & ANNOUNCING == 0
            && stack.first_argument_at(top) == Some(receiver)
            && self.runtime.follows_call(self, method, receiver)
        {
            self.runtime.call(self.vm, method, receiver)?;
            self.running.stack.frames[top].flags |= ANNOUNCING;
            self.next_action();
        }
        Ok(())
    }

    /// For a method that is about to return nothing.
    #[inline(never)]
    pub(super) fn announce_constructed(&mut self) -> Outcome<()> {
        let (stack, method) = (&self.running.stack, self.top().body.method);
        let has_finals = || method.class.fields().iter().any(|it| it.is_final() && !it.is_static());
        let object = (method.name == "<init>" && has_finals())
            .then(|| stack.constructed_at(stack.frames.len() - 1));
        match object.flatten().filter(|&it| !it.is_null() && self.is_instance(it, method.class)) {
            Some(object) => self.synchronize(Operation::Constructed(object)),
            None => Ok(()),
        }
    }

    /// The top frame's call has got a frame, a result or a throwable. Gives the flag for that frame.
    #[inline]
    pub(super) fn end_announcing(&mut self) -> FrameFlags {
        match self.running.stack.frames.last_mut() {
            Some(top) if top.flags & ANNOUNCING != 0 => {
                top.flags &= !ANNOUNCING;
                ANNOUNCED
            }
            _ => 0,
        }
    }
}
