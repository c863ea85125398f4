//! Just enough of an interpreter to see what translated arithmetic and control flow compute.

use classfile::assemble::{ClassBuilder, CodeBuilder};
use classfile::code::{Code, Op};
use classfile::{ClassFile, FormatError, access};

use crate::invariants;

/// Assembles and translates a static method.
pub fn translate(
    descriptor: &str,
    body: impl FnOnce(&mut CodeBuilder),
) -> Result<Code, FormatError> {
    translate_with(access::STATIC, descriptor, body)
}

pub fn translate_with(
    access: u16,
    descriptor: &str,
    body: impl FnOnce(&mut CodeBuilder),
) -> Result<Code, FormatError> {
    let bytes = ClassBuilder::new("T", "java/lang/Object", 0)
        .method(access, "m", descriptor, body)
        .finish();
    let class = ClassFile::parse(bytes.leak())?;
    let code = Code::translate(&class, &class.methods[0])?;
    invariants::check(&class, &class.methods[0], &code);
    Ok(code)
}

/// The result, or `None` if the method throws. Every handler catches everything.
pub fn evaluate(code: &Code, arguments: &[u64]) -> Option<u64> {
    let mut registers = vec![0xdead; code.registers.into()];
    registers[..arguments.len()].copy_from_slice(arguments);
    let mut pc = 0;
    loop {
        let op = &code.ops[pc as usize];
        let value = |register: u16| registers[usize::from(register)];
        let int = |register| value(register) as i32;
        let bits = |result: i32| Some(u64::from(result as u32));
        let mut next = pc + 1;
        let mut jump = |is_taken: bool, target| {
            next = if is_taken { target } else { next };
            Some(0)
        };
        let outcome = match *op {
            Op::Const { bits, .. } => Some(bits),
            Op::Move { src, .. } => Some(value(src)),
            Op::IntAdd { a, b, .. } => bits(int(a).wrapping_add(int(b))),
            Op::IntAddConst { a, b, .. } => bits(int(a).wrapping_add(b)),
            Op::IntSub { a, b, .. } => bits(int(a).wrapping_sub(int(b))),
            Op::IntMul { a, b, .. } => bits(int(a).wrapping_mul(int(b))),
            Op::IntAnd { a, b, .. } => bits(int(a) & int(b)),
            Op::IntAndConst { a, b, .. } => bits(int(a) & b),
            Op::IntXor { a, b, .. } => bits(int(a) ^ int(b)),
            Op::Binary { op, a, b, .. } => op.apply(value(a), value(b)),
            Op::BinaryConst { op, a, b, .. } => op.apply(value(a), b),
            Op::Unary { op, src, .. } => Some(op.apply(value(src))),
            Op::If { condition, a, b, target, .. } => jump(condition.holds(int(a), int(b)), target),
            Op::IfConst { condition, a, b, target, .. } => jump(condition.holds(int(a), b), target),
            Op::Goto { target, .. } => jump(true, target),
            Op::Switch { key, ref table, .. } => jump(true, table.target(int(key))),
            Op::Return { src, .. } => return Some(value(src)),
            Op::Throw { .. } => None,
            ref other => panic!("{other:?} needs a heap"),
        };
        match (outcome, op.writes()) {
            (Some(result), Some(dst)) => registers[usize::from(dst)] = result,
            (Some(_), None) => {}
            (None, _) => {
                let handler = code.handlers_at(pc).next()?;
                registers[usize::from(handler.dst)] = 1;
                next = handler.target;
            }
        }
        pc = next;
    }
}
