//! The dispatch loop. Each arm does the common case, and leaves the rest to a function that is
//! right in every case.

use std::sync::atomic::Ordering::{Acquire, Relaxed};

use classfile::code::{Call, Evaluated, Op, Pc, Reg};
use smallvec::SmallVec;

use super::cache;
use super::cache::StaticCache;
use super::calls::MAX_FRAMES;
use super::types::type_test_entry;
use crate::class::{Body, Entry, Guard, LocationId};
use crate::context::{Context, Library};
use crate::event::Event;
use crate::runtime::{Operation, Runtime};
use crate::thread::Frame;
use crate::trap::{Outcome, Suspension, Trap};
use crate::value::{Ref, Value};
use crate::vm::Vm;
use crate::{frame_flags, header};

/// The top frame, held in machine registers.
///
/// It trusts the invariants of [`classfile::code::Code`], and is loaded again whenever the stack
/// changes. Natives and slow paths neither push nor pop a frame of it, so its registers stay where
/// they are; they return a trap instead.
#[derive(Clone, Copy)]
struct Cursor {
    first: *const Op,
    next: *const Op,
    registers: *mut u64,
}

impl Cursor {
    #[inline(always)]
    fn at_top(vm: &mut Vm) -> Self {
        let frame = *vm.running.stack.top();
        let first = frame.body.code.ops.as_ptr();
        debug_assert!(vm.running.stack.end() as usize <= vm.running.stack.registers.len());
        let registers = vm.running.stack.registers.as_mut_ptr().wrapping_add(frame.base as usize);
        Self { first, next: first.wrapping_add(frame.pc as usize), registers }
    }

    #[inline(always)]
    fn op(self) -> &'static Op {
        // SAFETY: control stays within the ops of a method, and those are never freed.
        unsafe { &*self.next }
    }

    #[inline(always)]
    fn evaluate(self) -> Option<Evaluated> {
        self.op().evaluate(|register| Some(self.bits(register)))
    }

    #[inline(always)]
    fn pc(self) -> Pc {
        ((self.next.addr() - self.first.addr()) / size_of::<Op>()) as Pc
    }

    #[inline(always)]
    fn get<T: Value>(self, register: Reg) -> T {
        T::from_register(self.bits(register))
    }

    #[inline(always)]
    fn bits(self, register: Reg) -> u64 {
        // SAFETY: an op names only registers of its frame, for all of which the stack has room.
        unsafe { *self.registers.add(usize::from(register)) }
    }

    #[inline(always)]
    fn set(self, register: Reg, value: impl Value) {
        self.set_bits(register, value.to_register());
    }

    #[inline(always)]
    fn set_bits(self, register: Reg, bits: u64) {
        // SAFETY: as in `bits`.
        unsafe { *self.registers.add(usize::from(register)) = bits }
    }
}

/// What is done before each op. The loop is compiled once for each.
pub(super) trait Escort {
    const EMITS_OPS: bool = false;
    const ADMITS_OPS: bool = false;

    /// Whether the top frame may run this op. If not, the thread pauses.
    fn admits(&mut self, _: &Context, _: &Op, _register: impl Fn(Reg) -> u64) -> bool {
        true
    }
}

pub(super) struct Unescorted;

impl Escort for Unescorted {}

/// Tells the runtime of each op.
pub(super) struct Announcer;

impl Escort for Announcer {
    const EMITS_OPS: bool = true;
}

/// Runs the top frame of the running stack, and those that it calls and returns to.
#[inline(never)]
pub(super) fn run_frames<E: Escort>(
    vm: &mut Vm,
    runtime: &mut dyn Runtime,
    library: &'static Library,
    escort: &mut E,
) -> Outcome<Suspension> {
    let mut at = Cursor::at_top(vm);
    let mut instructions = vm.running.instructions;

    // Tells the rest of the VM where the thread is.
    macro_rules! publish {
        () => {{
            vm.running.instructions = instructions;
            if let Some(top) = vm.running.stack.frames.last_mut() {
                top.pc = at.pc();
            }
        }};
    }
    macro_rules! cx {
        () => {
            Context::new(vm, runtime, library)
        };
    }
    macro_rules! slow {
        ($call:expr) => {{
            publish!();
            let value = $call?;
            instructions = vm.running.instructions;
            value
        }};
    }
    macro_rules! tick {
        () => {{
            vm.running.ticks += 1;
            if vm.running.ticks >= vm.running.tick_limit {
                publish!();
                return Ok(Suspension::Tick);
            }
        }};
    }
    macro_rules! jump {
        ($target:expr) => {{
            let from = at.next;
            at.next = at.first.wrapping_add($target as usize);
            if at.next <= from {
                tick!();
            }
            continue;
        }};
    }
    // Each op has an arm of its own, in which `evaluate` shrinks to that op's case.
    macro_rules! compute {
        ($dst:expr) => {
            match at.evaluate().and_then(Evaluated::value) {
                Some(bits) => at.set_bits($dst, bits),
                None => slow!(divide_by_zero()),
            }
        };
    }
    macro_rules! branch {
        ($watch:expr) => {{
            if let Some(Evaluated::Jump(target)) = at.evaluate() {
                if $watch.is_armed(true) {
                    report_branch(vm, runtime, at.pc(), target, true);
                }
                jump!(target);
            } else if $watch.is_armed(false) {
                report_branch(vm, runtime, at.pc(), at.pc() + 1, false);
            }
        }};
    }
    macro_rules! leave {
        ($value:expr) => {{
            let value = $value;
            let Some(callee) =
                vm.running.stack.pop().filter(|_| !vm.running.stack.frames.is_empty())
            else {
                (vm.running.result, vm.running.instructions) = (value, instructions);
                return Ok(Suspension::Returned);
            };
            at = Cursor::at_top(vm);
            if callee.flags & frame_flags::RETRY != 0 {
                continue;
            }
            at.set_bits(callee.result, value);
        }};
    }

    loop {
        if E::ADMITS_OPS && !escort.admits(&cx!(), at.op(), |register| at.bits(register)) {
            publish!();
            return Ok(Suspension::Pause);
        }
        if E::EMITS_OPS {
            publish!();
            runtime.observe(vm, &Event::Op);
            runtime.synchronize(vm, Operation::Advance)?;
        }
        instructions += 1;
        match *at.op() {
            Op::LoadConstant { dst, index, ref cache } => {
                let constant = Ref(cache.load(Relaxed));
                if vm.state.heap.has(constant) {
                    at.set(dst, constant);
                } else {
                    at.set_bits(dst, slow!(cx!().load_constant(index, cache)));
                }
            }
            Op::LoadOwnClass { dst } => at.set(dst, vm.mirror(vm.top().body.method.class)),

            Op::Const { dst, .. } => compute!(dst),
            Op::Move { dst, .. } => compute!(dst),
            Op::IntAdd { dst, .. } => compute!(dst),
            Op::IntAddConst { dst, .. } => compute!(dst),
            Op::IntSub { dst, .. } => compute!(dst),
            Op::IntMul { dst, .. } => compute!(dst),
            Op::IntAnd { dst, .. } => compute!(dst),
            Op::IntAndConst { dst, .. } => compute!(dst),
            Op::IntXor { dst, .. } => compute!(dst),
            Op::Unary { dst, .. } => compute!(dst),
            Op::Binary { dst, .. } => compute!(dst),
            Op::BinaryConst { dst, .. } => compute!(dst),
            Op::If { ref watch, .. } => branch!(watch),
            Op::IfConst { ref watch, .. } => branch!(watch),
            Op::Goto { ref watch, .. } => branch!(watch),
            Op::Switch { ref watch, .. } => branch!(watch),
            Op::Probe { ref is_hit } => {
                if !is_hit.load(Relaxed) {
                    is_hit.store(true, Relaxed);
                }
                instructions -= 1;
            }
            Op::Return { src, .. } => leave!(at.bits(src)),
            Op::ReturnVoid => {
                if vm.running.watched_reads.all {
                    slow!(cx!().announce_constructed());
                }
                leave!(0)
            }
            Op::Throw { src } => {
                publish!();
                return Err(Trap::throw(at.get::<Ref>(src).non_null()?));
            }

            Op::GetField { dst, object, index, kind, ref cache } => {
                let (object, cached) = (at.get::<Ref>(object), cache.load(Relaxed));
                let slot = vm.state.heap.slot(object);
                if cached != 0 && vm.reads_freely(slot, || (cached >> 32) as LocationId) {
                    at.set_bits(dst, vm.read_at(slot, cached as u32, kind));
                } else {
                    at.set_bits(dst, slow!(cx!().get_field(object, index, cache)));
                }
            }
            Op::PutField { src, object, index, kind, ref cache } => {
                let (object, cached) = (at.get::<Ref>(object), cache.load(Relaxed));
                let slot = vm.state.heap.slot(object);
                if cached != 0 && slot.flags == 0 && !vm.running.watched_reads.all {
                    vm.write_at(slot, cached as u32, kind, at.bits(src));
                } else {
                    slow!(cx!().put_field(object, index, cache, at.bits(src)));
                }
            }
            Op::GetStatic { dst, index, kind, ref cache } => {
                // SAFETY: the op's cache is used through this type only.
                let cache = unsafe { StaticCache::new(cache) };
                match cache.get().and_then(|field| Some((field, vm.statics_of(field.class)?))) {
                    Some((field, slot))
                        if field.is_constant || vm.reads_freely(slot, || field.location) =>
                    {
                        at.set_bits(dst, vm.read_at(slot, field.word, kind));
                    }
                    _ => at.set_bits(dst, slow!(cx!().get_static_field(index, cache))),
                }
            }
            Op::PutStatic { src, index, kind, ref cache } => {
                // SAFETY: the op's cache is used through this type only.
                let cache = unsafe { StaticCache::new(cache) };
                match cache.get().and_then(|field| Some((field, vm.statics_of(field.class)?))) {
                    Some((field, slot)) if slot.flags == 0 => {
                        vm.write_at(slot, field.word, kind, at.bits(src));
                    }
                    _ => slow!(cx!().put_static_field(index, cache, at.bits(src))),
                }
            }

            Op::ArrayLength { dst, array } => match at.get::<Ref>(array) {
                Ref::NULL => slow!(Err(Trap::null_pointer())),
                array => at.set(dst, vm.array_length(array) as i32),
            },
            Op::ArrayLoad { dst, array, position, element } => {
                let (array, position) = (at.get::<Ref>(array), at.get::<i32>(position));
                match vm.load_unwatched(array, position, element) {
                    Some(bits) => at.set_bits(dst, bits),
                    None => at.set_bits(dst, slow!(cx!().load_element(array, position, element))),
                }
            }
            Op::ArrayStore { src, array, position, element } => {
                let (array, position) = (at.get::<Ref>(array), at.get::<i32>(position));
                if !vm.store_unwatched(array, position, element, at.bits(src)) {
                    slow!(cx!().store_element(array, position, element, at.bits(src)));
                }
            }

            Op::New { dst, index, ref cache } => {
                let class = cache.load(Acquire).checked_sub(1).map(|id| vm.program.class(id));
                match class.filter(|&class| vm.is_free_to_use(class)) {
                    Some(class) => at.set(dst, vm.allocate(class)),
                    None => at.set(dst, slow!(cx!().instantiate(index, cache))),
                }
            }
            Op::NewPrimitiveArray { dst, length, element } => {
                let component = vm.basic_class(element);
                at.set(dst, slow!(cx!().new_array(component, at.get(length))));
            }
            Op::NewReferenceArray { dst, length, index } => {
                let component = slow!(cx!().named_class(index));
                at.set(dst, slow!(cx!().new_array(component, at.get(length))));
            }
            Op::NewMultiArray { dst, index, ref lengths } => {
                let class = slow!(cx!().named_class(index));
                let lengths: Vec<i32> = lengths.0.iter().map(|&length| at.get(length)).collect();
                at.set(dst, slow!(cx!().new_multi_array(class, &lengths)));
            }
            Op::CheckCast { src, index, ref cache } => {
                let object = at.get::<Ref>(src);
                let passed = type_test_entry(vm.state.heap.word(object, header::CLASS), true);
                if cache.load(Relaxed) != passed && !object.is_null() {
                    slow!(cx!().check_cast(object, index, cache));
                }
            }
            Op::InstanceOf { dst, src, index, ref cache } => {
                let (object, cached) = (at.get::<Ref>(src), cache.load(Relaxed));
                if object.is_null() {
                    at.set(dst, false);
                } else if cached | 1
                    == type_test_entry(vm.state.heap.word(object, header::CLASS), true)
                {
                    at.set(dst, cached & 1 != 0);
                } else {
                    at.set(dst, slow!(cx!().test_type(object, index, cache)));
                }
            }

            Op::MonitorEnter { object } => slow!(cx!().enter_monitor(at.get(object))),
            Op::MonitorExit { object } => slow!(cx!().exit_monitor(at.get(object))),

            Op::Invoke { dst, ref call } => {
                let receiver = || call.arguments.first().map_or(Ref::NULL, |&it| at.get(it));
                let mut target = match cache::target(call) {
                    Some(target) if vm.holds(target.guard, receiver) => target,
                    _ => slow!(cx!().link_call(call, receiver())),
                };
                if vm.program.has_followed_calls.load(Relaxed) {
                    slow!(cx!().divert_followed_call(call, target.resolved));
                }
                if vm.program.has_versions.load(Relaxed)
                    && let Some(method) = target.selected
                    && method.class.has_versions.load(Relaxed)
                {
                    let version = cx!().version_to_call(method, receiver());
                    target = slow!(cx!().direct_target(version));
                }
                match target.entry {
                    Entry::Code(body) => {
                        if vm.running.stack.frames.len() >= MAX_FRAMES {
                            slow!(cx!().overflow_stack());
                        }
                        at = vm.push_call(at, call, dst, body);
                        tick!();
                        continue;
                    }
                    Entry::Nothing => {}
                    Entry::Native(native, method) => {
                        let arguments: SmallVec<[u64; 8]> =
                            call.arguments.iter().map(|&argument| at.bits(argument)).collect();
                        at.set_bits(dst, slow!(cx!().call_native(native, method, &arguments)));
                    }
                }
            }
        }
        at.next = at.next.wrapping_add(1);
    }
}

#[cold]
#[inline(never)]
fn report_branch(vm: &mut Vm, runtime: &mut dyn Runtime, pc: Pc, next: Pc, jumps: bool) {
    runtime.observe(vm, &Event::Branch { pc, next, jumps });
}

impl Vm {
    #[inline(always)]
    pub(super) fn holds(&self, guard: Guard, receiver: impl Fn() -> Ref) -> bool {
        match guard {
            Guard::None => true,
            Guard::Initialized(mirror) => self.is_ready(mirror),
            Guard::Receiver => !receiver().is_null(),
            Guard::Class(id) => {
                let receiver = receiver();
                !receiver.is_null() && self.state.heap.word(receiver, header::CLASS) == id
            }
        }
    }

    #[inline(always)]
    fn push_call(
        &mut self,
        mut at: Cursor,
        call: &Call,
        result: Reg,
        body: &'static Body,
    ) -> Cursor {
        let caller = self.running.stack.frames.last_mut().expect("a running thread has a frame");
        caller.pc = at.pc();
        let (caller_base, flags) = (caller.base, caller.flags & body.inherited_flags);
        let base = caller_base + u32::from(caller.body.code.registers);
        let end = base as usize + usize::from(body.code.registers).max(call.arguments.len());
        if end > self.running.stack.registers.len() {
            self.running.stack.grow(end);
            at.registers =
                self.running.stack.registers.as_mut_ptr().wrapping_add(caller_base as usize);
        }
        let first = body.code.ops.as_ptr();
        let registers = at.registers.wrapping_add((base - caller_base) as usize);
        let callee = Cursor { first, next: first, registers };
        for (position, &argument) in call.arguments.iter().enumerate() {
            callee.set_bits(position as Reg, at.bits(argument));
        }
        self.running.stack.frames.push(Frame { body, pc: 0, base, result, flags });
        callee
    }
}

#[cold]
fn divide_by_zero() -> Outcome<()> {
    Err(Trap::raise("java/lang/ArithmeticException", "/ by zero"))
}
