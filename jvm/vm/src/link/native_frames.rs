//! The frames that HotSpot has for native methods. Here a native runs in its caller's frame.

use classfile::code::{CallKind, Op};

use crate::class::{MethodRef, Origin};
use crate::context::Context;
use crate::frame_flags;
use crate::thread::Frame;

impl Context<'_> {
    /// The native method of the JDK that a frame of the running thread is waiting for, if any.
    /// `skip` counts as in [`crate::Vm::frames`].
    pub fn native_called_by(&mut self, skip: usize) -> Option<MethodRef> {
        let depth = self.running.stack.frames.len().checked_sub(skip + 1)?;
        let (caller, callee) =
            (self.running.stack.frames[depth], *self.running.stack.frames.get(depth + 1)?);
        // A native that has called Java code, or is throwing, has a frame of the VM's above it.
        let above = callee.body.method.class;
        let is_the_vms = matches!(above.origin, Origin::Support | Origin::Generated { .. });
        if !is_the_vms && callee.flags & frame_flags::RETRY == 0 || !self.has_entered_call(skip) {
            return None;
        }
        self.called_by(caller)
            .filter(|it| it.is_native() && it.class.is_system && !it.is_signature_polymorphic())
    }

    /// The method that the frame's op names, if that is a call.
    pub fn called_by(&mut self, caller: Frame) -> Option<MethodRef> {
        let Op::Invoke { call, .. } = &caller.body.code.ops[caller.pc as usize] else {
            return None;
        };
        if call.kind == CallKind::Dynamic {
            return None;
        }
        let named = super::method_reference(caller.body.method.source, call.index).ok()?.0;
        let loader = self.loader_of(caller.body.method.class);
        let class = self.jdk_class(named.class).ok();
        let class = class.or_else(|| self.find_loaded_class(loader, named.class).ok()?)?;
        class.find_method(named.name, named.descriptor)
    }
}
