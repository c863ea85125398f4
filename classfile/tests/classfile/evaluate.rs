//! Just enough of an interpreter to see what translated arithmetic and control flow compute.

use classfile::assemble::{ClassBuilder, CodeBuilder};
use classfile::code::{Code, Evaluated, Op};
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
        let evaluated = match *op {
            Op::Return { src, .. } => return Some(value(src)),
            Op::Throw { .. } => None,
            _ => Some(op.evaluate(|register| Some(value(register))).expect("it needs no heap")),
        };
        pc = match evaluated {
            Some(Evaluated::Value(result)) => {
                registers[usize::from(op.writes().expect("it has a result"))] = result;
                pc + 1
            }
            Some(Evaluated::Jump(target)) => target,
            Some(Evaluated::Next) => pc + 1,
            Some(Evaluated::DivisionByZero) | None => {
                let handler = code.handlers_at(pc).next()?;
                registers[usize::from(handler.dst)] = 1;
                handler.target
            }
        };
    }
}
