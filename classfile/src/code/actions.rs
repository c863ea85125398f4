//! Tells instructions by what they do, which a recompile leaves as it is. Their offsets move with
//! the order of the constant pool (`ldc` or `ldc_w`), and with `-g`, which stores constant locals.

use super::body::Body;
use super::bytecode::Bytecode;
use crate::class_file::{ClassFile, Member};
use crate::error::FormatError;
use crate::instruction::Instruction;
use crate::pool::Constant;

/// The offset and the text of each instruction of a method that acts beyond its own frame.
pub fn actions(class: &ClassFile, method: &Member) -> Result<Vec<(u16, String)>, FormatError> {
    let code = Bytecode::decode(class, &Body::of(method)?)?;
    let described = code.instructions.iter().map(|instruction| describe(class, instruction));
    Ok(code.offsets.iter().zip(described).filter_map(|(&at, text)| Some((at, text?))).collect())
}

/// Traces hold these texts, so they never change.
fn describe(class: &ClassFile, instruction: &Instruction) -> Option<String> {
    use Instruction::*;
    let on = |verb: &str, index: u16| {
        Some(match class.pool.get(index).ok()? {
            Constant::Class(name) => format!("{verb} {name}"),
            Constant::InvokeDynamic(site) => format!("{verb} {}{}", site.name, site.descriptor),
            Constant::Field(field) => format!("{verb} {}.{}", field.class, field.name),
            other => other.member().map(|it| format!("{verb} {}.{}", it.class, it.name))?,
        })
    };
    match *instruction {
        GetStatic(index) | GetField(index) => on("read", index),
        PutStatic(index) | PutField(index) => on("write", index),
        Invoke(_, index) => on("call", index),
        New(index) => on("new", index),
        LoadConstant { index, .. } => on("load", index),
        ArrayLoad(element) => Some(format!("read {}[]", element.keyword())),
        ArrayStore(element) => Some(format!("write {}[]", element.keyword())),
        MonitorEnter => Some("lock".to_owned()),
        MonitorExit => Some("unlock".to_owned()),
        Return(_) => Some("return".to_owned()),
        Throw => Some("throw".to_owned()),
        _ => None,
    }
}
