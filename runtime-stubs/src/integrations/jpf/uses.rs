//! Follows the number that a call returns through its caller's code, to see whether another number
//! could change what the program does. What is only printed changes nothing.

use classfile::Constant;
use classfile::code::{Call, CallKind, Code, Op, Pc, Reg};
use rustc_hash::FxHashSet;
use vm::{Body, Frame, method_reference};

const BUILDER: &str = "java/lang/StringBuilder";

/// A register that holds the number, or something made from it, before an op.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Holder {
    pc: Pc,
    register: Reg,
    is_number: bool,
}

/// Whether the frame, which is at a call, reads its result.
pub fn is_used(frame: &Frame) -> bool {
    is_live(frame.body, result_of(frame))
}

/// `least` is given if the other number can only be greater.
pub fn may_matter(frame: &Frame, least: Option<i32>) -> bool {
    let (body, mut pending, mut seen) = (frame.body, vec![result_of(frame)], FxHashSet::default());
    while let Some(holder) = pending.pop() {
        if is_live(body, holder) && seen.insert(holder) {
            match follow(body, holder, least) {
                Some(next) => pending.extend(next),
                None => return true,
            }
        }
    }
    false
}

fn result_of(frame: &Frame) -> Holder {
    let register = frame.body.code.ops[frame.pc as usize].writes().expect("a call has a result");
    Holder { pc: frame.pc + 1, register, is_number: true }
}

fn is_live(body: &Body, holder: Holder) -> bool {
    body.liveness().before(holder.pc).iter().any(|live| live.0 == holder.register)
}

/// The holders after an op, or `None` if it may depend on the number.
fn follow(body: &Body, holder: Holder, least: Option<i32>) -> Option<Vec<Holder>> {
    let Holder { pc, register, is_number } = holder;
    let op = &body.code.ops[pc as usize];
    let (mut next, mut is_read) = (Vec::new(), false);
    op.reads(|operand, _| is_read |= operand == register);
    let derived = |register| Holder { pc: pc + 1, register, is_number: false };
    match *op {
        _ if !is_read => {}
        Op::Move { dst, .. } => next.push(Holder { is_number, ..derived(dst) }),
        Op::IfConst { condition, b, target, .. } if is_number => {
            let least = least?;
            let jumps = condition.holds(least, b);
            let is_settled =
                [b.max(least), i32::MAX].iter().all(|&a| condition.holds(a, b) == jumps);
            let pc = if jumps { target } else { pc + 1 };
            return is_settled.then(|| vec![Holder { pc, ..holder }]);
        }
        Op::ArrayStore { array, position, .. } if position != register => {
            let is_new = matches!(origin(body, pc, array)?, Op::NewReferenceArray { .. });
            next.push(derived(is_new.then_some(array)?));
        }
        Op::Invoke { dst, ref call } => match callee(body, call)? {
            ("java/lang/Integer" | "java/lang/String", "valueOf" | "toString" | "format")
            | (BUILDER, "toString")
            | ("", "makeConcatWithConstants") => next.push(derived(dst)),
            (BUILDER, "append") => {
                let is_new = matches!(origin(body, pc, call.arguments[0])?, Op::New { .. });
                next.push(derived(is_new.then_some(dst)?));
            }
            ("java/io/PrintStream", "print" | "println" | "printf" | "format") => {
                is_standard_stream(body, origin(body, pc, call.arguments[0])?).then_some(())?;
            }
            ("gov/nasa/jpf/vm/Verify", "print" | "println" | "threadPrint" | "threadPrintln")
            | ("java/lang/AssertionError", "<init>") => {}
            _ => return None,
        },
        _ => return None,
    }
    if op.writes() != Some(register) {
        op.successors(pc, |pc| next.push(Holder { pc, ..holder }));
    }
    let handlers = body.code.handlers_at(pc).filter(|it| op.can_throw() && it.dst != register);
    next.extend(handlers.map(|handler| Holder { pc: handler.target, ..holder }));
    Some(next)
}

/// The class and the name of what is called. A dynamic call has no class.
fn callee(body: &Body, call: &Call) -> Option<(&'static str, &'static str)> {
    let class = body.method.source;
    if call.kind == CallKind::Dynamic {
        let Constant::InvokeDynamic(site) = class.constant(call.index).ok()? else { return None };
        return Some(("", site.name));
    }
    method_reference(class, call.index).ok().map(|(method, _)| (method.class, method.name))
}

/// The op with which the expression in a register began, past a chain of `append`s. `None` if a
/// variable has held the value too.
fn origin(body: &Body, mut pc: Pc, mut register: Reg) -> Option<&Op> {
    let Code { ops, local_registers, .. } = &body.code;
    while !local_registers.contains(&Some(register)) {
        pc = (0..pc).rfind(|&earlier| ops[earlier as usize].writes() == Some(register))?;
        register = match &ops[pc as usize] {
            Op::Move { src, .. } => *src,
            Op::Invoke { call, .. } if callee(body, call)? == (BUILDER, "append") => {
                call.arguments[0]
            }
            op => return Some(op),
        };
    }
    None
}

fn is_standard_stream(body: &Body, op: &Op) -> bool {
    matches!(*op, Op::GetStatic { index, .. } if matches!(
        body.method.source.constant(index),
        Ok(Constant::Field(field)) if field.class == "java/lang/System"
    ))
}
