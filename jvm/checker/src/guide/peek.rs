//! Reads what ops would give in a state, without changing it: writes and locks are passed over, and
//! what cannot be read is unknown. Calls are followed, so that getters and atomics give their values.
//!
//! What an op makes of its registers is [`Op::evaluate`]'s to say, as it is for the interpreter.

use classfile::code::{
    ASSERTIONS_DISABLED, BinaryOp, Call, CallKind, Condition, Evaluated, Kind, Op, Pc,
};
use classfile::descriptor;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use vm::{Body, ClassRef, FieldRef, LoaderId, MethodRef, Ref, Value, Vm, element_offset};

use super::targets::member;

const MAX_CALL_DEPTH: u32 = 4;
const MAX_CALLEE_OPS: u32 = 48;

pub(super) struct Peek<'a> {
    pub vm: &'a Vm,
    pub resolutions: &'a mut Resolutions,
    /// How many more ops may be evaluated.
    pub fuel: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Peeked {
    Unknown,
    /// As in a register.
    Bits(u64),
    /// The result of comparing two `long`s or floating-point numbers that differ by this much.
    Compared(i64),
}

/// By the id of a class and an index into its pool.
#[derive(Clone, Default)]
pub(super) struct Resolutions {
    fields: FxHashMap<(u32, u16), Option<FieldRef>>,
    methods: FxHashMap<(u32, u16), Option<MethodRef>>,
}

impl Peeked {
    pub fn minus(self, other: Self, kind: Kind) -> Option<i64> {
        match (self, other, kind) {
            (Self::Compared(difference), Self::Bits(0), _) => Some(difference),
            (_, _, Kind::Reference) => Some((self.bits()? != other.bits()?).into()),
            (_, _, Kind::Narrow) => {
                Some(i64::from(self.bits()? as i32) - i64::from(other.bits()? as i32))
            }
            (_, _, Kind::Wide) => Some((self.bits()? as i64).saturating_sub(other.bits()? as i64)),
        }
    }

    fn bits(self) -> Option<u64> {
        match self {
            Self::Unknown => None,
            Self::Bits(bits) => Some(bits),
            Self::Compared(difference) => Some((difference.signum() as i32).to_register()),
        }
    }

    fn object(self) -> Option<Ref> {
        self.bits().map(Ref::from_register).filter(|object| !object.is_null())
    }
}

impl Peek<'_> {
    /// Says whether there was fuel for one more op.
    pub fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }

    /// For a conditional jump: its condition, the difference of its operands, and its target.
    pub fn comparison(op: &Op, registers: &[Peeked]) -> Option<(Condition, Option<i64>, Pc)> {
        let value = |register: u16| registers[usize::from(register)];
        match *op {
            Op::If { condition, kind, a, b, target, .. } => {
                Some((condition, value(a).minus(value(b), kind), target))
            }
            Op::IfConst { condition, kind, a, b, target, .. } => {
                Some((condition, value(a).minus(Peeked::Bits(b.to_register()), kind), target))
            }
            _ => None,
        }
    }

    /// Sets the register that an op of `body` writes, if any.
    pub fn run(&mut self, body: &Body, op: &Op, registers: &mut [Peeked], depth: u32) {
        if let Some(dst) = op.writes() {
            let result = self.result(body.method.class, op, registers, depth);
            registers[usize::from(dst)] = result.unwrap_or(Peeked::Unknown);
        }
    }

    fn result(
        &mut self,
        class: ClassRef,
        op: &Op,
        registers: &[Peeked],
        depth: u32,
    ) -> Option<Peeked> {
        let vm = self.vm;
        let value = |register: u16| registers[usize::from(register)];
        let bits = |register: u16| value(register).bits();
        let as_array = |register| value(register).object().filter(|&it| vm.class_of(it).is_array());
        if let Some(gap) = op.as_binary(bits).and_then(|(op, a, b)| gap(op, a, b)) {
            return Some(Peeked::Compared(gap));
        }
        let result = match *op {
            Op::Move { src, .. } => return Some(value(src)),
            Op::GetStatic { index, .. } => match self.field(class, index)? {
                field if field.name == ASSERTIONS_DISABLED => 0,
                field => {
                    let mirror = field
                        .class
                        .mirror
                        .get()
                        .filter(|&&it| vm.state.heap.has(it) && vm.is_initialized(field.class));
                    vm.raw_read(*mirror.filter(|_| field.is_static())?, field)
                }
            },
            Op::GetField { object, index, .. } => {
                let (object, field) = (value(object).object()?, self.field(class, index)?);
                let fits = !field.is_static() && vm.is_instance(object, field.class);
                fits.then(|| vm.raw_read(object, field))?
            }
            Op::ArrayLength { array, .. } => vm.array_length(as_array(array)?) as u64,
            Op::ArrayLoad { array, position, element, .. } => {
                let (array, position) = (as_array(array)?, bits(position)? as usize);
                let actual = vm.element_type(array);
                let fits =
                    position < vm.array_length(array) && Kind::of(actual) == Kind::of(element);
                fits.then(|| vm.raw_read_at(array, element_offset(position, actual), actual))?
            }
            Op::Invoke { ref call, .. } if depth < MAX_CALL_DEPTH => {
                return self.call(class, call, registers, depth);
            }
            _ => op.evaluate(bits)?.value()?,
        };
        Some(Peeked::Bits(result))
    }

    fn call(
        &mut self,
        caller: ClassRef,
        call: &Call,
        outer: &[Peeked],
        depth: u32,
    ) -> Option<Peeked> {
        let arguments = call.arguments.iter().map(|&register| outer[usize::from(register)]);
        let mut registers: SmallVec<[Peeked; 16]> = arguments.collect();
        let mut method = self.method(caller, call.index)?;
        if matches!(call.kind, CallKind::Virtual | CallKind::Interface) {
            method = self.vm.class_of(registers[0].object()?).select(method).ok()?;
        }
        let body =
            method.code().filter(|_| method.is_static() == (call.kind == CallKind::Static))?;
        registers.resize(body.code.registers.into(), Peeked::Unknown);
        let mut pc = 0;
        for _ in 0..MAX_CALLEE_OPS {
            let op = self.spend().then(|| &body.code.ops[pc as usize])?;
            pc = match *op {
                Op::Return { src, .. } => return Some(registers[usize::from(src)]),
                Op::ReturnVoid | Op::Throw { .. } => return None,
                _ if op.watch().is_some() => {
                    match op.evaluate(|it| registers[usize::from(it)].bits())? {
                        Evaluated::Jump(target) => target,
                        _ => pc + 1,
                    }
                }
                _ => {
                    self.run(body, op, &mut registers, depth + 1);
                    pc + 1
                }
            };
        }
        None
    }

    fn field(&mut self, class: ClassRef, index: u16) -> Option<FieldRef> {
        *self.resolutions.fields.entry((class.id, index)).or_insert_with(|| {
            let field = member(class, index)?;
            let owner = self.vm.program.find(LoaderId::APPLICATION, field.class).ok()??;
            owner.find_field(field.name, field.descriptor)
        })
    }

    /// `None` also for a method that returns nothing.
    fn method(&mut self, class: ClassRef, index: u16) -> Option<MethodRef> {
        *self.resolutions.methods.entry((class.id, index)).or_insert_with(|| {
            let method =
                member(class, index).filter(|it| descriptor::return_type(it.descriptor) != "V")?;
            let owner = self.vm.program.find(LoaderId::APPLICATION, method.class).ok()??;
            owner.find_method(method.name, method.descriptor)
        })
    }
}

/// By how much two numbers differ, if this op compares them and they have an order.
fn gap(op: BinaryOp, a: u64, b: u64) -> Option<i64> {
    use BinaryOp::*;
    let gap = match op {
        LongCompare => return Peeked::Bits(a).minus(Peeked::Bits(b), Kind::Wide),
        FloatCompareLess | FloatCompareGreater => {
            f64::from(f32::from_register(a) - f32::from_register(b))
        }
        DoubleCompareLess | DoubleCompareGreater => f64::from_register(a) - f64::from_register(b),
        _ => return None,
    };
    (!gap.is_nan()).then(|| gap.abs().ceil().copysign(gap) as i64)
}
