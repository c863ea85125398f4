//! What the recorder needs to know of a method, worked out once.

use classfile::access;
use classfile::code::{Kind, Pc, Reg};
use classfile::descriptor::{self, BasicType};
use rustc_hash::FxHashMap;
use vm::{Body, CodePlace, MethodRef, StackFrame};

use super::captures::variable_name;

#[derive(Default)]
pub(super) struct Methods {
    pub all: Vec<StackFrame>,
    outlines: FxHashMap<u32, Outline>,
}

pub(super) struct Outline {
    /// Its position in [`Methods::all`], unless stack traces hide it.
    pub id: Option<usize>,
    /// It is the user's own, and not one that the compiler has added.
    pub has_steps: bool,
    pub locals: Vec<Local>,
    lines: Vec<Option<u16>>,
    /// See [`Body::unwinding`].
    unwinding: Pc,
}

pub(super) struct Local {
    pub name: String,
    pub register: Reg,
    pub scope: Scope,
}

pub(super) enum Scope {
    /// It has a value of this type at these bytecode offsets.
    Declared(BasicType, std::ops::Range<u32>),
    /// Without debug information, only a value that is still needed is known to be one.
    WhileLive,
}

impl Methods {
    pub fn outline(&mut self, body: &'static Body) -> &Outline {
        let method = body.method;
        self.outlines.entry(method.id).or_insert_with(|| {
            let is_glue = method.access & (access::BRIDGE | access::SYNTHETIC) != 0
                && !method.name.contains("lambda$");
            let has_steps = method.class.is_user_code && !method.is_hidden() && !is_glue;
            let id = (!method.is_hidden()).then(|| {
                let place = CodePlace { method, bytecode_offset: 0 }.describe();
                self.all.push(StackFrame { line: None, is_user_code: has_steps, ..place });
                self.all.len() - 1
            });
            Outline {
                id,
                has_steps,
                locals: if has_steps { locals(body) } else { Vec::new() },
                lines: body.code.bytecode_offsets.iter().map(|&it| method.line_at(it)).collect(),
                unwinding: body.unwinding().unwrap_or(Pc::MAX),
            }
        })
    }
}

impl Outline {
    pub fn line(&self, pc: Pc) -> Option<u16> {
        self.lines[pc as usize]
    }

    pub fn is_unwinding(&self, pc: Pc) -> bool {
        pc >= self.unwinding
    }
}

/// The type to show a register as, if only its kind is known.
pub(super) fn type_of(kind: Kind) -> BasicType {
    match kind {
        Kind::Narrow => BasicType::Int,
        Kind::Wide => BasicType::Long,
        Kind::Reference => BasicType::Reference,
    }
}

fn locals(body: &Body) -> Vec<Local> {
    let (method, file) = (body.method, body.method.file());
    let declared = body.code.variables(file, method.member);
    if declared.is_empty() {
        let mut locals = undeclared_locals(method, &body.code.local_registers);
        // With `-g`, what is not declared is the compiler's own.
        if (1..file.pool.size())
            .any(|it| file.pool.name(it as u16).ok() == Some("LocalVariableTable"))
        {
            locals.retain(|local| !matches!(local.scope, Scope::WhileLive));
        }
        return locals;
    }
    let local = |variable: classfile::code::Variable| Local {
        name: variable_name(variable.name).to_owned(),
        register: variable.register,
        scope: Scope::Declared(BasicType::of(variable.descriptor), variable.scope),
    };
    declared.into_iter().map(local).collect()
}

/// `this`, `arg0` and so on, and then `local3` by slot.
fn undeclared_locals(method: MethodRef, registers: &[Option<Reg>]) -> Vec<Local> {
    let receiver = (!method.is_static()).then(|| ("this".to_owned(), BasicType::Reference));
    let parameters = descriptor::parameters(method.descriptor).enumerate();
    let parameters = parameters.map(|(position, it)| (format!("arg{position}"), BasicType::of(it)));
    let mut arguments = receiver.into_iter().chain(parameters);
    // The second slot of a wide argument has no register.
    let used = registers.iter().enumerate().filter_map(|(slot, &it)| Some((slot, it?)));
    used.map(|(slot, register)| match arguments.next() {
        Some((name, of)) => Local { name, register, scope: Scope::Declared(of, 0..u32::MAX) },
        None => Local { name: format!("local{slot}"), register, scope: Scope::WhileLive },
    })
    .collect()
}
