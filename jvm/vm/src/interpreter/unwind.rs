//! Throws exceptions.

use classfile::assemble::ClassBuilder;
use classfile::code::{CallKind, Handler};
use classfile::{Constant, access};

use crate::class::{ClassRef, MethodRef};
use crate::context::Context;
use crate::event::Event;
use crate::frame_flags;
use crate::thread::Frame;
use crate::trap::Outcome;
use crate::value::{Ref, Value};

impl Context<'_> {
    /// Pops frames up to the handler of a throwable, and says whether there is one.
    pub(super) fn unwind(&mut self, throwable: Ref) -> bool {
        let class = self.class_of(throwable);
        while let Some(&frame) = self.running.stack.frames.last() {
            let mut handlers = frame.body.code.handlers.iter();
            let handler = handlers.find(|handler| self.catches(&frame, handler, class));
            self.emit(Event::Unwind { throwable, handler });
            if let Some(handler) = handler {
                let depth = self.running.stack.frames.len() - 1;
                self.running.stack.frames[depth].pc = handler.target;

                let register = frame.base as usize + usize::from(handler.dst);
                self.running.stack.registers[register] = throwable.to_register();
                self.end_announcing();
                return true;
            }
            self.running.stack.pop();
        }
        false
    }

    /// Calls a method that makes and throws a throwable, so that its constructor runs as any code.
    pub(super) fn raise(&mut self, class: &'static str, message: Option<String>) -> Outcome<()> {
        let raiser = self.raiser(class, message.is_some())?;
        let message = message.map_or(Ref::NULL, |message| self.new_string(&message));
        let body = raiser.body().expect("the VM's own code is valid");
        let flags =
            self.running.stack.frames.last().map_or(0, |top| top.flags & body.inherited_flags);
        // This frame may lie beyond the depth limit, which lets a `StackOverflowError` be made.
        self.running.stack.push(body, 0, flags | frame_flags::RETRY)[0] = message.to_register();
        Ok(())
    }

    fn catches(&mut self, frame: &Frame, handler: &Handler, thrown: ClassRef) -> bool {
        if !(handler.start..handler.end).contains(&frame.pc) {
            return false;
        }
        let owner = frame.body.method.source;
        let Some(Ok(Constant::Class(name))) =
            (handler.catch_index != 0).then(|| owner.constant(handler.catch_index))
        else {
            return handler.catch_index == 0;
        };
        // Unwinding cannot call a class loader. Only a namesake from another loader would need it.
        thrown.lineage().any(|class| class.name == name)
            && self
                .resolve_class(owner, handler.catch_index)
                .map_or(true, |it| thrown.is_subtype_of(it))
    }

    fn raiser(&mut self, class: &'static str, has_message: bool) -> Outcome<MethodRef> {
        if let Some(&known) = self.program.raisers.lock().get(&(class, has_message)) {
            return Ok(known);
        }
        let host = self.jdk_class(class)?;
        let name = format!("{class}$$Raiser{}", u8::from(has_message));
        let mut builder = ClassBuilder::new(&name, "java/lang/Object", access::FINAL);
        builder.method(access::STATIC, "raise", "(Ljava/lang/String;)V", |code| {
            code.new_object(class).dup();
            if has_message {
                code.load_argument(0);
            }
            let constructor = if has_message { "(Ljava/lang/String;)V" } else { "()V" };
            code.invoke(CallKind::Special, class, "<init>", constructor).throw();
        });
        let raiser = &self.generate_class(host, &builder.finish())?.methods()[0];
        self.program.raisers.lock().insert((class, has_message), raiser);
        Ok(raiser)
    }
}
