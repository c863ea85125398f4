//! The dispatch loop. Each arm does the common case, and leaves the rest to a function that is
//! right in every case.

use std::sync::atomic::Ordering::{Acquire, Relaxed};

use classfile::code::{Call, Kind, Op, Pc, Reg};
use classfile::descriptor::BasicType;
use smallvec::SmallVec;

use super::Suspension;
use super::cache::{self, StaticCache};
use super::calls::{Entry, Guard, MAX_FRAMES};
use super::types::type_test_entry;
use crate::heap::{Slot, flags, header};
use crate::program::LocationId;
use crate::thread::{Frame, frame_flags};
use crate::{Outcome, Ref, Trap, Value, Vm};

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
        let frame = *vm.stack.top();
        let first = frame.body.code.ops.as_ptr();
        debug_assert!(vm.stack.end() as usize <= vm.stack.registers.len());
        let registers = vm.stack.registers.as_mut_ptr().wrapping_add(frame.base as usize);
        Self { first, next: first.wrapping_add(frame.pc as usize), registers }
    }

    #[inline(always)]
    fn op(self) -> &'static Op {
        // SAFETY: control stays within the ops of a method, and those are never freed.
        unsafe { &*self.next }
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

impl Vm {
    /// Runs the top frame of `self.stack`, and those that it calls and returns to.
    pub(super) fn execute<const IS_RECORDED: bool>(&mut self) -> Outcome<Suspension> {
        let mut at = Cursor::at_top(self);
        let mut instructions = self.instructions;

        // Tells the rest of the VM where the thread is.
        macro_rules! publish {
            () => {{
                self.instructions = instructions;
                if let Some(top) = self.stack.frames.last_mut() {
                    top.pc = at.pc();
                }
            }};
        }
        macro_rules! slow {
            ($call:expr) => {{
                publish!();
                let value = $call?;
                instructions = self.instructions;
                value
            }};
        }
        macro_rules! tick {
            () => {{
                self.ticks += 1;
                if self.ticks >= self.tick_limit {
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
        macro_rules! branch {
            ($jumps:expr, $target:expr, $watch:expr) => {{
                if $jumps {
                    if $watch.is_armed(true) {
                        self.note_branch(at.pc(), $target, true);
                    }
                    jump!($target);
                } else if $watch.is_armed(false) {
                    self.note_branch(at.pc(), at.pc() + 1, false);
                }
            }};
        }
        macro_rules! leave {
            ($value:expr) => {{
                let value = $value;
                let Some(callee) = self.stack.pop().filter(|_| !self.stack.frames.is_empty())
                else {
                    (self.result, self.instructions) = (value, instructions);
                    return Ok(Suspension::Returned);
                };
                at = Cursor::at_top(self);
                if callee.flags & frame_flags::RETRY != 0 {
                    continue;
                }
                at.set_bits(callee.result, value);
            }};
        }

        loop {
            if IS_RECORDED {
                publish!();
                self.record_op();
                self.narrate_op();
            }
            instructions += 1;
            match *at.op() {
                Op::Const { dst, bits } => at.set_bits(dst, bits),
                Op::Move { dst, src, .. } => at.set_bits(dst, at.bits(src)),
                Op::LoadConstant { dst, index, ref cache } => {
                    let constant = Ref(cache.load(Relaxed));
                    if self.heap.has(constant) {
                        at.set(dst, constant);
                    } else {
                        at.set_bits(dst, slow!(self.load_constant(index, cache)));
                    }
                }
                Op::LoadOwnClass { dst } => at.set(dst, self.mirror(self.running_class())),

                Op::IntAdd { dst, a, b } => at.set(dst, at.get::<i32>(a).wrapping_add(at.get(b))),
                Op::IntAddConst { dst, a, b } => at.set(dst, at.get::<i32>(a).wrapping_add(b)),
                Op::IntSub { dst, a, b } => at.set(dst, at.get::<i32>(a).wrapping_sub(at.get(b))),
                Op::IntMul { dst, a, b } => at.set(dst, at.get::<i32>(a).wrapping_mul(at.get(b))),
                Op::IntAnd { dst, a, b } => at.set(dst, at.get::<i32>(a) & at.get::<i32>(b)),
                Op::IntAndConst { dst, a, b } => at.set(dst, at.get::<i32>(a) & b),
                Op::IntXor { dst, a, b } => at.set(dst, at.get::<i32>(a) ^ at.get::<i32>(b)),
                Op::Unary { op, dst, src } => at.set_bits(dst, op.apply(at.bits(src))),
                Op::Binary { op, dst, a, b } => match op.apply(at.bits(a), at.bits(b)) {
                    Some(bits) => at.set_bits(dst, bits),
                    None => slow!(divide_by_zero()),
                },
                Op::BinaryConst { op, dst, a, b } => match op.apply(at.bits(a), b) {
                    Some(bits) => at.set_bits(dst, bits),
                    None => slow!(divide_by_zero()),
                },

                Op::If { condition, a, b, target, ref watch, .. } => {
                    branch!(condition.holds(at.get(a), at.get(b)), target, watch);
                }
                Op::IfConst { condition, a, b, target, ref watch, .. } => {
                    branch!(condition.holds(at.get(a), b), target, watch);
                }
                Op::Goto { target, ref watch } => branch!(true, target, watch),
                Op::Switch { key, ref table, ref watch } => {
                    let target = table.target(at.get(key));
                    branch!(true, target, watch);
                }
                Op::Probe { ref is_hit } => {
                    if !is_hit.load(Relaxed) {
                        is_hit.store(true, Relaxed);
                    }
                    instructions -= 1;
                }
                Op::Return { src, .. } => leave!(at.bits(src)),
                Op::ReturnVoid => leave!(0),
                Op::Throw { src } => {
                    publish!();
                    return Err(Trap::throw(at.get::<Ref>(src).non_null()?));
                }

                Op::GetField { dst, object, index, kind, ref cache } => {
                    let (object, cached) = (at.get::<Ref>(object), cache.load(Relaxed));
                    let slot = self.heap.slot(object);
                    if cached != 0 && self.reads_freely(slot, || (cached >> 32) as LocationId) {
                        at.set_bits(dst, self.read_at(slot, cached as u32, kind));
                    } else {
                        at.set_bits(dst, slow!(self.get_field(object, index, cache)));
                    }
                }
                Op::PutField { src, object, index, kind, ref cache } => {
                    let (object, cached) = (at.get::<Ref>(object), cache.load(Relaxed));
                    let slot = self.heap.slot(object);
                    if cached != 0 && slot.flags == 0 {
                        self.write_at(slot, cached as u32, kind, at.bits(src));
                    } else {
                        slow!(self.put_field(object, index, cache, at.bits(src)));
                    }
                }
                Op::GetStatic { dst, index, kind, ref cache } => {
                    // SAFETY: this is the only use of the op's cache.
                    let cache = unsafe { StaticCache::new(cache) };
                    match cache.get().and_then(|field| Some((field, self.statics_of(field.class)?)))
                    {
                        Some((field, slot))
                            if field.is_constant || self.reads_freely(slot, || field.location) =>
                        {
                            at.set_bits(dst, self.read_at(slot, field.word, kind));
                        }
                        _ => at.set_bits(dst, slow!(self.get_static_field(index, cache))),
                    }
                }
                Op::PutStatic { src, index, kind, ref cache } => {
                    // SAFETY: this is the only use of the op's cache.
                    let cache = unsafe { StaticCache::new(cache) };
                    match cache.get().and_then(|field| Some((field, self.statics_of(field.class)?)))
                    {
                        Some((field, slot)) if slot.flags == 0 => {
                            self.write_at(slot, field.word, kind, at.bits(src));
                        }
                        _ => slow!(self.put_static_field(index, cache, at.bits(src))),
                    }
                }

                Op::ArrayLength { dst, array } => match at.get::<Ref>(array) {
                    Ref::NULL => slow!(Err(Trap::null_pointer())),
                    array => at.set(dst, self.array_length(array) as i32),
                },
                Op::ArrayLoad { dst, array, position, element } => {
                    let (array, position) = (at.get::<Ref>(array), at.get::<i32>(position));
                    match self.load_unwatched(array, position, element) {
                        Some(bits) => at.set_bits(dst, bits),
                        None => {
                            at.set_bits(dst, slow!(self.load_element(array, position, element)))
                        }
                    }
                }
                Op::ArrayStore { src, array, position, element } => {
                    let (array, position) = (at.get::<Ref>(array), at.get::<i32>(position));
                    if !self.store_unwatched(array, position, element, at.bits(src)) {
                        slow!(self.store_element(array, position, element, at.bits(src)));
                    }
                }

                Op::New { dst, index, ref cache } => {
                    let class = cache.load(Acquire).checked_sub(1).map(|id| self.program.class(id));
                    match class.filter(|&class| self.is_initialized(class)) {
                        Some(class) => at.set(dst, self.allocate(class)),
                        None => at.set(dst, slow!(self.instantiate(index, cache))),
                    }
                }
                Op::NewPrimitiveArray { dst, length, element } => {
                    at.set(dst, slow!(self.new_array(self.basic_class(element), at.get(length))));
                }
                Op::NewReferenceArray { dst, length, index } => {
                    let component = slow!(self.named_class(index));
                    at.set(dst, slow!(self.new_array(component, at.get(length))));
                }
                Op::NewMultiArray { dst, index, ref lengths } => {
                    let class = slow!(self.named_class(index));
                    let lengths: Vec<i32> =
                        lengths.0.iter().map(|&length| at.get(length)).collect();
                    at.set(dst, slow!(self.new_multi_array(class, &lengths)));
                }
                Op::CheckCast { src, index, ref cache } => {
                    let object = at.get::<Ref>(src);
                    let passed = type_test_entry(self.heap.word(object, header::CLASS), true);
                    if cache.load(Relaxed) != passed && !object.is_null() {
                        slow!(self.check_cast(object, index, cache));
                    }
                }
                Op::InstanceOf { dst, src, index, ref cache } => {
                    let (object, cached) = (at.get::<Ref>(src), cache.load(Relaxed));
                    if object.is_null() {
                        at.set(dst, false);
                    } else if cached | 1
                        == type_test_entry(self.heap.word(object, header::CLASS), true)
                    {
                        at.set(dst, cached & 1 != 0);
                    } else {
                        at.set(dst, slow!(self.test_type(object, index, cache)));
                    }
                }

                Op::MonitorEnter { object } => slow!(self.enter_monitor(at.get(object))),
                Op::MonitorExit { object } => slow!(self.exit_monitor(at.get(object))),

                Op::Invoke { dst, ref call } => {
                    let receiver = || call.arguments.first().map_or(Ref::NULL, |&it| at.get(it));
                    let target = match cache::target(call) {
                        Some(target) if self.holds(target.guard, receiver) => target,
                        _ => slow!(self.link_call(call, receiver())),
                    };
                    if self.program.protocols.are_in_use() {
                        slow!(self.divert_counted_call(call, target.resolved));
                    }
                    match target.entry {
                        Entry::Code(body) => {
                            if self.stack.frames.len() >= MAX_FRAMES {
                                slow!(self.overflow_stack());
                            }
                            at = self.push_call(at, call, dst, body);
                            tick!();
                            continue;
                        }
                        Entry::Nothing => {}
                        Entry::Native(native, method) => {
                            let arguments: SmallVec<[u64; 8]> =
                                call.arguments.iter().map(|&argument| at.bits(argument)).collect();
                            at.set_bits(dst, slow!(self.call_native(native, method, &arguments)));
                        }
                    }
                }
            }
            at.next = at.next.wrapping_add(1);
        }
    }

    #[inline(always)]
    fn holds(&self, guard: Guard, receiver: impl Fn() -> Ref) -> bool {
        match guard {
            Guard::None => true,
            Guard::Initialized(mirror) => self.is_ready(mirror),
            Guard::Receiver => !receiver().is_null(),
            Guard::Class(id) => {
                let receiver = receiver();
                !receiver.is_null() && self.heap.word(receiver, header::CLASS) == id
            }
        }
    }

    #[inline(always)]
    fn push_call(
        &mut self,
        mut at: Cursor,
        call: &Call,
        result: Reg,
        body: &'static crate::class::Body,
    ) -> Cursor {
        let caller = self.stack.frames.last_mut().expect("a running thread has a frame");
        caller.pc = at.pc();
        let (caller_base, flags) = (caller.base, caller.flags & body.inherited_flags);
        let base = caller_base + u32::from(caller.body.code.registers);
        let end = base as usize + usize::from(body.code.registers).max(call.arguments.len());
        if end > self.stack.registers.len() {
            self.stack.grow(end);
            at.registers = self.stack.registers.as_mut_ptr().wrapping_add(caller_base as usize);
        }
        let first = body.code.ops.as_ptr();
        let registers = at.registers.wrapping_add((base - caller_base) as usize);
        let callee = Cursor { first, next: first, registers };
        for (position, &argument) in call.arguments.iter().enumerate() {
            callee.set_bits(position as Reg, at.bits(argument));
        }
        self.stack.frames.push(Frame { body, pc: 0, base, result, flags });
        callee
    }

    /// Whether the object is not null, and the search need not hear of a read of the location.
    #[inline(always)]
    fn reads_freely(&self, slot: Slot, location: impl Fn() -> LocationId) -> bool {
        slot.flags & flags::SHARED == 0
            || slot.size != 0 && self.knowledge.ignores_reads(location())
    }

    /// The slot of a class's mirror, if the class is initialised.
    #[inline(always)]
    fn statics_of(&self, class: crate::ClassRef) -> Option<Slot> {
        let mirror = *class.mirror.get()?;
        self.is_ready(mirror).then(|| self.heap.slot(mirror))
    }

    #[inline(always)]
    fn read_at(&self, slot: Slot, word: u32, kind: Kind) -> u64 {
        let (arena, start) = (self.heap.arena(), slot.start as usize + word as usize);
        let low = u64::from(arena[start]);
        if kind == Kind::Wide { u64::from(arena[start + 1]) << 32 | low } else { low }
    }

    #[inline(always)]
    fn write_at(&mut self, slot: Slot, word: u32, kind: Kind, bits: u64) {
        let (arena, start) = (self.heap.arena_mut(), slot.start as usize + word as usize);
        arena[start] = bits as u32;
        if kind == Kind::Wide {
            arena[start + 1] = (bits >> 32) as u32;
        }
    }

    #[inline(always)]
    fn load_unwatched(&self, array: Ref, position: i32, element: BasicType) -> Option<u64> {
        let (slot, position) = (self.heap.slot(array), position as u32);
        let content = &self.heap.arena()[slot.start as usize..];
        if position >= *content.get(header::LENGTH as usize)?
            || !self.reads_freely(slot, || self.class_of(array).elements)
        {
            return None;
        }
        let (words, position) = (&content[header::ELEMENTS as usize..], position as usize);
        Some(match element {
            BasicType::Byte => bytemuck::cast_slice::<_, i8>(words).get(position)?.to_register(),
            BasicType::Char => bytemuck::cast_slice::<_, u16>(words).get(position)?.to_register(),
            BasicType::Short => bytemuck::cast_slice::<_, i16>(words).get(position)?.to_register(),
            BasicType::Long | BasicType::Double => {
                u64::from(*words.get(2 * position + 1)?) << 32 | u64::from(words[2 * position])
            }
            _ => u64::from(*words.get(position)?),
        })
    }

    /// Says whether it stored the value.
    #[inline(always)]
    fn store_unwatched(
        &mut self,
        array: Ref,
        position: i32,
        element: BasicType,
        bits: u64,
    ) -> bool {
        let (slot, position) = (self.heap.slot(array), position as u32 as usize);
        if slot.flags != 0 || position >= self.array_length(array) {
            return false;
        }
        let needs_check = match element {
            BasicType::Reference => {
                bits != 0 && !self.surely_accepts(array, Ref::from_register(bits))
            }
            BasicType::Byte => bits > 1 && self.element_type(array) == BasicType::Boolean,
            _ => false,
        };
        if needs_check {
            return false;
        }
        let words = &mut self.heap.arena_mut()[slot.start as usize..][header::ELEMENTS as usize..];
        match element {
            BasicType::Byte => bytemuck::cast_slice_mut(words)[position] = bits as u8,
            BasicType::Char | BasicType::Short => {
                bytemuck::cast_slice_mut(words)[position] = bits as u16;
            }
            BasicType::Long | BasicType::Double => {
                (words[2 * position], words[2 * position + 1]) = (bits as u32, (bits >> 32) as u32);
            }
            _ => words[position] = bits as u32,
        }
        true
    }

    #[inline]
    fn surely_accepts(&self, array: Ref, value: Ref) -> bool {
        self.class_of(array).component.is_some_and(|component| {
            component == self.program.core().object
                || component.id == self.heap.word(value, header::CLASS)
        })
    }
}

#[cold]
fn divide_by_zero() -> Outcome<()> {
    Err(Trap::raise("java/lang/ArithmeticException", "/ by zero"))
}
