//! Checks the promises of `Code` and `Liveness` by a forward analysis that shares nothing with
//! the translator's own.

use classfile::code::{BinaryOp, Code, Kind, Liveness, Op, Pc, Reg};
use classfile::descriptor::{self, BasicType};
use classfile::{ClassFile, Constant, Member, access};

/// The kinds that a register may be read as, one bit each.
type Kinds = u8;

fn bit(kind: Kind) -> Kinds {
    1 << kind as u8
}

pub fn check(class: &ClassFile, method: &Member, code: &Code) {
    let context = || format!("{}.{}{}: {code:?}", class.name, method.name, method.descriptor);
    assert_eq!(code.ops.len(), code.bytecode_offsets.len());
    for handler in &code.handlers {
        assert!(handler.start < handler.end && handler.end as usize <= code.ops.len());
        assert!((handler.target as usize) < code.ops.len() && handler.dst < code.registers);
    }
    let liveness = Liveness::of(code);
    for (pc, registers) in written_before(class, method, code).into_iter().enumerate() {
        let Some(registers) = registers else { continue };
        let (op, live) = (&code.ops[pc], liveness.before(pc as Pc));
        let is_read_next = |dst| liveness.before(pc as Pc + 1).iter().any(|live| live.0 == dst);
        if sum_into(op).is_none_or(is_read_next) {
            op.reads(|register, kind| {
                assert!(live.contains(&(register, kind)), "{pc} in {}", context())
            });
        }
        op.successors(pc as Pc, |next| {
            let kept = liveness.before(next).iter().filter(|later| Some(later.0) != op.writes());
            kept.for_each(|later| assert!(live.contains(later), "{pc} in {}", context()));
        });
        for &(register, kind) in live.iter().chain(liveness.during_call(pc as Pc)) {
            let is_written = registers[usize::from(register)] & bit(kind) != 0;
            assert!(is_written, "register {register} at {pc} in {}", context());
        }
        assert!(live.is_sorted_by(|a, b| a.0 < b.0));
    }
}

/// Where an integer addition puts its result. Its operands matter only if that does.
fn sum_into(op: &Op) -> Option<Reg> {
    match *op {
        Op::IntAdd { dst, .. }
        | Op::IntAddConst { dst, .. }
        | Op::Binary { op: BinaryOp::LongAdd, dst, .. }
        | Op::BinaryConst { op: BinaryOp::LongAdd, dst, .. } => Some(dst),
        _ => None,
    }
}

/// For each reachable op, what every path has written. An index out of range panics.
fn written_before(class: &ClassFile, method: &Member, code: &Code) -> Vec<Option<Vec<Kinds>>> {
    let receiver = (method.access & access::STATIC == 0).then_some("Ljava/lang/Object;");
    let arguments = receiver.into_iter().chain(descriptor::parameters(method.descriptor));
    let mut entry = vec![0; code.registers.into()];
    for (register, argument) in arguments.enumerate() {
        entry[register] = kinds_of(argument);
    }

    let mut states: Vec<Option<Vec<Kinds>>> = vec![None; code.ops.len()];
    let mut pending = vec![(0, entry)];
    while let Some((pc, mut registers)) = pending.pop() {
        let (op, state) = (&code.ops[pc as usize], &mut states[pc as usize]);
        if let Some(known) = state {
            registers.iter_mut().zip(&*known).for_each(|(new, old)| *new &= old);
            if registers == *known {
                continue;
            }
        }
        *state = Some(registers.clone());
        for handler in code.handlers_at(pc).filter(|_| op.can_throw()) {
            let mut registers = registers.clone();
            registers[usize::from(handler.dst)] = bit(Kind::Reference);
            pending.push((handler.target, registers));
        }
        if let Some(dst) = op.writes() {
            registers[usize::from(dst)] = result_kinds(class, op);
        }
        op.successors(pc, |next| pending.push((next, registers.clone())));
    }
    states
}

fn kinds_of(descriptor: &str) -> Kinds {
    Kind::of(BasicType::of(descriptor)).map_or(0, bit)
}

fn result_kinds(class: &ClassFile, op: &Op) -> Kinds {
    match *op {
        Op::Const { bits: 0, .. } => Kinds::MAX,
        Op::Const { bits: ..=0xffff_ffff, .. } => bit(Kind::Narrow) | bit(Kind::Wide),
        Op::Const { .. } => bit(Kind::Wide),
        Op::Move { kind, .. } | Op::GetField { kind, .. } | Op::GetStatic { kind, .. } => bit(kind),
        Op::Binary { op, .. } | Op::BinaryConst { op, .. } => bit(op.kinds()[2]),
        Op::Unary { op, .. } => bit(op.kinds()[1]),
        Op::ArrayLoad { element, .. } => kinds_of(element.descriptor()),
        Op::LoadConstant { index, .. } => match class.pool.get(index).unwrap() {
            Constant::Dynamic(site) => kinds_of(site.descriptor),
            _ => bit(Kind::Reference),
        },
        Op::Invoke { ref call, .. } => {
            kinds_of(descriptor::return_type(match class.pool.get(call.index).unwrap() {
                Constant::Method(method) | Constant::InterfaceMethod(method) => method.descriptor,
                Constant::InvokeDynamic(site) => site.descriptor,
                other => panic!("a call of {other:?}"),
            }))
        }
        Op::New { .. }
        | Op::NewPrimitiveArray { .. }
        | Op::NewReferenceArray { .. }
        | Op::NewMultiArray { .. }
        | Op::LoadOwnClass { .. } => bit(Kind::Reference),
        _ => bit(Kind::Narrow),
    }
}
