//! Links call sites, and makes the calls that the dispatch loop does not make itself.

use classfile::code::{Call, CallKind, Op};
use classfile::{FormatError, descriptor};

use super::cache;
use crate::class::{Body, ClassRef, Entry, Guard, MethodRef, NativeId, Target};
use crate::context::{Context, Linked};
use crate::frame_flags::FrameFlags;
use crate::link::method_reference;
use crate::trap::{Cause, Outcome, Trap};
use crate::value::{Ref, Value};
use crate::{frame_flags, header};

/// The depth at which a call throws `StackOverflowError`. HotSpot's default stack holds 10,000 to
/// 20,000 interpreted frames.
pub(super) const MAX_FRAMES: usize = 16_384;

/// A thread that asks for a larger stack gets a frame for each so many bytes, up to HotSpot's
/// largest `-Xss`.
const FRAME_BYTES: usize = 64;
const MAX_STACK_BYTES: i64 = 1 << 30;

impl Context<'_> {
    /// The target of a call in the top frame whose cached guard does not hold.
    #[inline(never)]
    pub(super) fn link_call(&mut self, call: &Call, receiver: Ref) -> Outcome<&'static Target> {
        let caller = self.running.stack.top().body.method;
        let cached = cache::target(call);
        let resolved = match cached {
            Some(target) => target.resolved,
            None if call.kind == CallKind::Dynamic => {
                let linked = (self.library.link_call_site)(self, caller, call.index)?;
                return self.bind_linked(call, linked, Guard::None);
            }
            None => Some(self.resolve_call(caller.source, call)?),
        };
        let Some(resolved) = resolved else { return Err(Trap::null_pointer()) };
        if !matches!(call.kind, CallKind::Static | CallKind::Dynamic) {
            receiver.non_null()?;
        }
        let target = if resolved.is_signature_polymorphic() {
            let descriptor = method_reference(caller.source, call.index)?.0.descriptor;
            let link = self.library.link_polymorphic;
            let linked = link(self, caller.class, resolved, descriptor)?;
            let guard = if resolved.is_static() { Guard::None } else { Guard::Receiver };
            return self.bind_linked(call, linked, guard);
        } else if resolved.is_static() {
            self.initialize(resolved.class)?;
            self.direct_target(resolved)?
        } else if call.kind == CallKind::Special || resolved.is_never_overridden() {
            self.direct_target(resolved)?
        } else {
            self.virtual_target(resolved, receiver)?
        };
        if self.may_fill_cache(cached.is_some(), caller.source, call.index) {
            cache::set_target(call, target);
        }
        Ok(target)
    }

    /// Calls a native for the top frame.
    #[inline]
    pub(super) fn call_native(
        &mut self,
        native: NativeId,
        method: Option<MethodRef>,
        arguments: &[u64],
    ) -> Outcome<u64> {
        // The most that a native does is go through the heap once, so that is what each counts for.
        const LEAST_WORDS: usize = 1 << 22;
        const WORDS_BETWEEN_QUESTIONS: usize = 32 * LEAST_WORDS;
        self.running.native_effort += self.state.heap.used_words().max(LEAST_WORDS);
        if self.running.native_effort >= WORDS_BETWEEN_QUESTIONS {
            self.running.native_effort = 0;
            self.runtime.may_go_on(self.vm)?;
        }
        self.library.natives.get(native)(self, arguments).map_err(|trap| match (&trap.0, method) {
            (&Cause::Original(flags), Some(method)) => {
                Trap::call(method, arguments, flags | frame_flags::ORIGINAL)
            }
            _ => trap,
        })
    }

    /// For a stand-in: does what the method does without it.
    pub fn call_own_native(&mut self, method: MethodRef, arguments: &[u64]) -> Outcome<u64> {
        let native = self.own_native(method).ok_or_else(Trap::original)?;
        self.library.natives.get(native)(self, arguments)
    }

    /// See [`crate::Library::stand_in`].
    pub fn has_stand_in(&self, method: MethodRef) -> Outcome<bool> {
        Ok((self.library.stand_in)(self, method)?.is_some())
    }

    fn own_native(&self, method: MethodRef) -> Option<NativeId> {
        self.library.natives.find(method).filter(|_| !method.class.is_user_code)
    }

    /// Makes a call that a trap of the top frame asks for.
    pub(crate) fn enter(
        &mut self,
        method: MethodRef,
        arguments: &[u64],
        flags: FrameFlags,
    ) -> Outcome<()> {
        let entry = match flags & frame_flags::ORIGINAL {
            0 => {
                let receiver = arguments.first().map_or(Ref::NULL, |&it| Ref::from_register(it));
                self.direct_target(self.version_to_call(method, receiver))?.entry
            }
            _ => Entry::Code(translated(method)?),
        };
        let flags = flags & !frame_flags::ORIGINAL;
        let caller = self.running.stack.frames.last().copied();
        let result =
            caller.filter(|_| flags & frame_flags::RETRY == 0).map(|caller| {
                match caller.body.code.ops[caller.pc as usize] {
                    Op::Invoke { dst, .. } => dst,
                    _ => unreachable!("only a native makes a tail call"),
                }
            });
        if result.is_some() {
            self.announce_call(method, arguments)?;
        }
        let value = match entry {
            Entry::Code(body) => {
                self.check_stack_room()?;
                let parent = caller.filter(|_| flags & frame_flags::APART == 0);
                let inherited = parent.map_or(0, |parent| parent.flags & body.inherited_flags);
                if flags & !inherited & (frame_flags::ATOMIC | frame_flags::APART) != 0 {
                    self.end_region();
                }
                let announced = if result.is_some() { self.end_announcing() } else { 0 };
                let flags = flags & !frame_flags::APART | announced;
                let registers =
                    self.running.stack.push(body, result.unwrap_or(0), flags | inherited);
                registers[..arguments.len()].copy_from_slice(arguments);
                return Ok(());
            }
            Entry::Nothing if caller.is_none() => {
                self.running.stack.push(translated(method)?, 0, flags);
                return Ok(());
            }
            Entry::Nothing => 0,
            Entry::Native(native, method) => {
                let called = self.call_native(native, method, arguments);
                called.map_err(|trap| trap.with_frame_flags(flags))?
            }
        };
        let stack = &mut self.vm.running.stack;
        if let (Some(result), Some(caller)) = (result, stack.frames.last_mut()) {
            stack.registers[caller.base as usize + usize::from(result)] = value;
            caller.pc += 1;
            self.end_announcing();
        }
        Ok(())
    }

    /// Throws if the stack has no room for another frame.
    #[inline]
    pub(crate) fn check_stack_room(&self) -> Outcome<()> {
        if self.running.stack.frames.len() >= MAX_FRAMES { self.overflow_stack() } else { Ok(()) }
    }

    /// Throws, unless the frames beyond the limit are those that are making the error.
    #[cold]
    pub(super) fn overflow_stack(&self) -> Outcome<()> {
        let (holder, stack_size) = self.thread_field(self.current_thread(), "stackSize");
        let asked = (self.raw_read(holder, stack_size) as i64).clamp(0, MAX_STACK_BYTES);
        let limit = MAX_FRAMES.max(asked as usize / FRAME_BYTES);
        match self.running.stack.frames.len() {
            depth if depth == limit => Err(Trap::raise_plain("java/lang/StackOverflowError")),
            depth if depth > limit + MAX_FRAMES => {
                Err(Trap::limit("a stack overflowed while overflowing"))
            }
            _ => Ok(()),
        }
    }

    fn resolve_call(&mut self, caller: ClassRef, call: &Call) -> Outcome<MethodRef> {
        let method = self.resolve_method(caller, call.index)?;
        if method.is_static() != (call.kind == CallKind::Static) {
            let expected = if method.is_static() { "an instance" } else { "a static" };
            let message = format!("Expected {expected} method: {method:?}");
            return Err(Trap::raise("java/lang/IncompatibleClassChangeError", message));
        }
        // A call of a superclass's method starts at the direct superclass (JVMS `invokespecial`).
        let named =
            self.resolve_class(caller, method_reference(caller, call.index)?.0.class_index)?;
        let is_super_call = call.kind == CallKind::Special
            && method.name != "<init>"
            && caller.ancestors.contains(&named);
        let parent = caller.superclass.filter(|_| is_super_call);
        Ok(parent.and_then(|it| it.find_method(method.name, method.descriptor)).unwrap_or(method))
    }

    fn bind_linked(
        &mut self,
        call: &Call,
        linked: Linked,
        guard: Guard,
    ) -> Outcome<&'static Target> {
        let of_native = |native, reach| -> &'static Target {
            let entry = Entry::Native(self.library.natives.keep(native, reach), None);
            Box::leak(Box::new(Target { guard, entry, resolved: None, selected: None }))
        };
        let target = match linked {
            Linked::Method(method) => {
                debug_assert_eq!(
                    descriptor::parameters(method.descriptor).count(),
                    call.arguments.len()
                );
                self.initialize(method.class)?;
                self.direct_target(method)?
            }
            Linked::Native(native) => of_native(native, None),
            Linked::Private(native, reach) => of_native(native, Some(reach)),
        };
        cache::set_target(call, target);
        Ok(target)
    }

    pub(super) fn direct_target(&mut self, method: MethodRef) -> Outcome<&'static Target> {
        if let Some(known) = method.target.get() {
            return Ok(known);
        }
        let guard = match (method.is_static(), method.class.needs_initialization) {
            (true, true) => Guard::Initialized(self.program.mirror(method.class)),
            (true, false) => Guard::None,
            (false, _) => Guard::Receiver,
        };
        let is_version = method.source != method.class;
        let stand_in = if is_version { None } else { (self.library.stand_in)(self, method)? };
        let verified = || self.program.verified_body(method).map_err(|it| refusal(method, &it));
        let entry = match (stand_in, self.own_native(method).filter(|_| !is_version)) {
            (Some(stand_in), _) => {
                // It may run the method's own code.
                require_code(method).map_or(Ok(()), |()| verified().map(drop))?;
                Entry::Native(self.library.natives.keep(stand_in, None), Some(method))
            }
            (None, Some(native)) => Entry::Native(native, Some(method)),
            (None, None) => {
                require_code(method)?;
                verified()
                    .map(|it| if it.does_nothing() { Entry::Nothing } else { Entry::Code(it) })?
            }
        };
        let (resolved, selected) = (Some(method), Some(method));
        Ok(method.target.get_or_init(|| Target { guard, entry, resolved, selected }))
    }

    fn virtual_target(&mut self, resolved: MethodRef, receiver: Ref) -> Outcome<&'static Target> {
        let key = (self.state.heap.word(receiver, header::CLASS), resolved.id);
        if let Some(&known) = self.caches.targets.get(&key) {
            return Ok(known);
        }
        let class = self.class_of(receiver);
        if !class.is_subtype_of(resolved.class) {
            let wanted = resolved.class;
            let message =
                format!("Class {class:?} does not implement the requested interface {wanted:?}");
            return Err(Trap::raise("java/lang/IncompatibleClassChangeError", message));
        }
        let direct = self.direct_target(class.select(resolved)?)?;
        let new = Target { guard: Guard::Class(class.id), resolved: Some(resolved), ..*direct };
        let target =
            *self.program.targets.lock().entry(key).or_insert_with(|| Box::leak(new.into()));
        self.caches.targets.insert(key, target);
        Ok(target)
    }
}

fn translated(method: MethodRef) -> Outcome<&'static Body> {
    require_code(method)?;
    method.body().map_err(|error| refusal(method, error))
}

fn require_code(method: MethodRef) -> Outcome<()> {
    if method.is_native() {
        Err(Trap::unsupported(format!("the native method {method:?}")))
    } else if method.is_abstract() {
        Err(Trap::raise("java/lang/AbstractMethodError", format!("{method:?}")))
    } else {
        Ok(())
    }
}

fn refusal(method: MethodRef, error: &FormatError) -> Trap {
    method.class.malformed(&format!("in {}, {error}", method.name))
}
