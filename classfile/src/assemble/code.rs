//! The bytecode of a method under construction.

use super::pool::Pool;
use super::put;
use crate::code::CallKind;
use crate::descriptor::{self, BasicType};
use crate::opcode::*;
use crate::{access, tag};

/// Appends instructions to a method. A `class` is an internal name or an array's descriptor.
pub struct CodeBuilder {
    pool: Pool,
    bytes: Vec<u8>,
    arguments: Vec<Local>,
    max_locals: u16,
    labels: Vec<Option<usize>>,
    jumps: Vec<Jump>,
    handlers: Vec<([Label; 3], u16)>,
}

/// A place in the code, which may be used before it is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(usize);

/// A local variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local {
    pub slot: u16,
    pub basic_type: BasicType,
}

/// A branch offset to fill in once the labels are bound.
struct Jump {
    instruction: usize,
    operand: usize,
    is_wide: bool,
    target: Label,
}

impl CodeBuilder {
    pub(super) fn new(pool: Pool, access: u16, descriptor: &str) -> Self {
        let mut code = Self {
            pool,
            bytes: Vec::new(),
            arguments: Vec::new(),
            max_locals: 0,
            labels: Vec::new(),
            jumps: Vec::new(),
            handlers: Vec::new(),
        };
        let receiver = (access & access::STATIC == 0).then_some(BasicType::Reference);
        let parameters = descriptor::parameters(descriptor).map(BasicType::of);
        code.arguments =
            receiver.into_iter().chain(parameters).map(|t| code.new_local(t)).collect();
        code
    }

    /// An instruction without operands, from [`crate::opcode`].
    pub fn op(&mut self, opcode: u8) -> &mut Self {
        self.raw(&[opcode])
    }

    /// Whole instructions, already encoded.
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
        self
    }

    fn op_with(&mut self, opcode: u8, operand: u16) -> &mut Self {
        self.op(opcode).raw(&operand.to_be_bytes())
    }

    /// The receiver, if any, is argument zero; a `long` counts once.
    pub fn argument(&self, position: usize) -> Local {
        self.arguments[position]
    }

    pub fn load_argument(&mut self, position: usize) -> &mut Self {
        self.load(self.argument(position))
    }

    /// Loads every argument, the receiver included.
    pub fn load_arguments(&mut self) -> &mut Self {
        (0..self.arguments.len()).fold(self, Self::load_argument)
    }

    pub fn new_local(&mut self, basic_type: BasicType) -> Local {
        let slot = self.max_locals;
        self.max_locals += basic_type.slots();
        Local { slot, basic_type }
    }

    pub fn load(&mut self, local: Local) -> &mut Self {
        self.local_op(ILOAD + family_offset(local.basic_type), local.slot)
    }

    pub fn store(&mut self, local: Local) -> &mut Self {
        self.local_op(ISTORE + family_offset(local.basic_type), local.slot)
    }

    fn local_op(&mut self, opcode: u8, slot: u16) -> &mut Self {
        match u8::try_from(slot) {
            Ok(slot) => self.raw(&[opcode, slot]),
            Err(_) => self.op(WIDE).op_with(opcode, slot),
        }
    }

    pub fn push_null(&mut self) -> &mut Self {
        self.op(ACONST_NULL)
    }

    pub fn push_int(&mut self, value: i32) -> &mut Self {
        let (opcode, operand) = match i16::try_from(value) {
            Ok(short) => (SIPUSH, short as u16),
            Err(_) => (LDC_W, self.pool.integer(value)),
        };
        self.op_with(opcode, operand)
    }

    /// The default value of a type; nothing for `void`.
    pub fn push_zero(&mut self, basic_type: BasicType) -> &mut Self {
        if basic_type == BasicType::Void {
            return self;
        }
        let zeros = [ICONST_0, LCONST_0, FCONST_0, DCONST_0, ACONST_NULL];
        self.op(zeros[usize::from(family_offset(basic_type))])
    }

    pub fn push_string(&mut self, text: &str) -> &mut Self {
        self.push_string_utf16(&text.encode_utf16().collect::<Vec<_>>())
    }

    /// Text that may be too long for one pool entry is joined from several.
    pub fn push_string_utf16(&mut self, units: &[u16]) -> &mut Self {
        let (head, tail) = units.split_at(units.len().min(usize::from(u16::MAX / 3)));
        let index = self.pool.string(head);
        self.op_with(LDC_W, index);
        if !tail.is_empty() {
            let descriptor = "(Ljava/lang/String;)Ljava/lang/String;";
            self.push_string_utf16(tail);
            self.invoke(CallKind::Virtual, "java/lang/String", "concat", descriptor);
        }
        self
    }

    pub fn push_class(&mut self, class: &str) -> &mut Self {
        self.class_op(LDC_W, class)
    }

    /// Duplicates a value that is neither a `long` nor a `double`.
    pub fn dup(&mut self) -> &mut Self {
        self.op(DUP)
    }

    /// Swaps two values that are neither `long` nor `double`.
    pub fn swap(&mut self) -> &mut Self {
        self.op(SWAP)
    }

    /// Drops a value; nothing for `void`.
    pub fn pop(&mut self, basic_type: BasicType) -> &mut Self {
        match basic_type.slots() {
            0 => self,
            1 => self.op(POP),
            _ => self.op(POP2),
        }
    }

    pub fn new_object(&mut self, class: &str) -> &mut Self {
        self.class_op(NEW, class)
    }

    pub fn check_cast(&mut self, class: &str) -> &mut Self {
        self.class_op(CHECKCAST, class)
    }

    pub fn instance_of(&mut self, class: &str) -> &mut Self {
        self.class_op(INSTANCEOF, class)
    }

    fn class_op(&mut self, opcode: u8, class: &str) -> &mut Self {
        let index = self.pool.class(class);
        self.op_with(opcode, index)
    }

    /// Takes a length, and makes an array whose elements have the descriptor `element`.
    pub fn new_array(&mut self, element: &str) -> &mut Self {
        let basic_type = BasicType::of(element);
        match BasicType::NEWARRAY_ORDER.iter().position(|&known| known == basic_type) {
            Some(position) => self.raw(&[NEWARRAY, 4 + position as u8]),
            None => self.class_op(ANEWARRAY, descriptor::class_name(element)),
        }
    }

    pub fn array_store(&mut self, element: BasicType) -> &mut Self {
        self.op(IASTORE + array_family_offset(element))
    }

    pub fn get_field(&mut self, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.field_op(GETFIELD, class, name, descriptor)
    }

    pub fn put_field(&mut self, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.field_op(PUTFIELD, class, name, descriptor)
    }

    pub fn get_static(&mut self, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.field_op(GETSTATIC, class, name, descriptor)
    }

    pub fn put_static(&mut self, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.field_op(PUTSTATIC, class, name, descriptor)
    }

    fn field_op(&mut self, opcode: u8, class: &str, name: &str, descriptor: &str) -> &mut Self {
        let index = self.pool.member(tag::FIELD, class, name, descriptor);
        self.op_with(opcode, index)
    }

    /// Calls a method of a class, or of an interface if `kind` is `Interface`.
    pub fn invoke(
        &mut self,
        kind: CallKind,
        class: &str,
        name: &str,
        descriptor: &str,
    ) -> &mut Self {
        self.invoke_on(kind, class, name, descriptor, kind == CallKind::Interface)
    }

    /// Like [`Self::invoke`], for static and special calls whose `class` may be an interface.
    pub fn invoke_on(
        &mut self,
        kind: CallKind,
        class: &str,
        name: &str,
        descriptor: &str,
        is_interface: bool,
    ) -> &mut Self {
        let tag = if is_interface { tag::INTERFACE_METHOD } else { tag::METHOD };
        let index = self.pool.member(tag, class, name, descriptor);
        match kind {
            CallKind::Static => self.op_with(INVOKESTATIC, index),
            CallKind::Special => self.op_with(INVOKESPECIAL, index),
            CallKind::Virtual => self.op_with(INVOKEVIRTUAL, index),
            CallKind::Interface => {
                let parameters = descriptor::parameters(descriptor);
                let slots: u16 = parameters.map(|p| BasicType::of(p).slots()).sum();
                self.op_with(INVOKEINTERFACE, index).raw(&[(slots + 1) as u8, 0])
            }
            CallKind::Dynamic => panic!("an assembled class has no bootstrap methods"),
        }
    }

    pub fn return_value(&mut self, basic_type: BasicType) -> &mut Self {
        match basic_type {
            BasicType::Void => self.op(RETURN),
            _ => self.op(IRETURN + family_offset(basic_type)),
        }
    }

    pub fn throw(&mut self) -> &mut Self {
        self.op(ATHROW)
    }

    pub fn new_label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() - 1)
    }

    /// Makes `label` mean the next instruction.
    pub fn bind(&mut self, label: Label) -> &mut Self {
        self.labels[label.0] = Some(self.bytes.len());
        self
    }

    /// A new label for the next instruction.
    pub fn here(&mut self) -> Label {
        let label = self.new_label();
        self.bind(label);
        label
    }

    pub fn goto(&mut self, target: Label) -> &mut Self {
        self.branch(GOTO_W, target)
    }

    /// A branch instruction from [`crate::opcode`], such as `IFEQ` or `IFNULL`.
    pub fn branch(&mut self, opcode: u8, target: Label) -> &mut Self {
        let instruction = self.bytes.len();
        self.op(opcode).offset_to(target, instruction, matches!(opcode, GOTO_W | JSR_W))
    }

    /// The keys must differ, and may come in any order.
    pub fn lookup_switch(&mut self, cases: &[(i32, Label)], default: Label) -> &mut Self {
        let instruction = self.bytes.len();
        self.op(LOOKUPSWITCH);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.offset_to(default, instruction, true).raw(&(cases.len() as u32).to_be_bytes());
        let mut cases = cases.to_vec();
        cases.sort_by_key(|case| case.0);
        for (key, target) in cases {
            self.raw(&key.to_be_bytes()).offset_to(target, instruction, true);
        }
        self
    }

    fn offset_to(&mut self, target: Label, instruction: usize, is_wide: bool) -> &mut Self {
        self.jumps.push(Jump { instruction, operand: self.bytes.len(), is_wide, target });
        self.raw(if is_wide { &[0; 4] } else { &[0; 2] })
    }

    /// Sends instances of `class`, or all throwables, that `start..end` throws to `target`.
    /// Handlers are tried in the order in which they are added.
    pub fn handler(
        &mut self,
        start: Label,
        end: Label,
        target: Label,
        class: Option<&str>,
    ) -> &mut Self {
        let catch_index = class.map_or(0, |class| self.pool.class(class));
        self.handlers.push(([start, end, target], catch_index));
        self
    }

    /// Gives back the pool, with the content of the `Code` attribute.
    pub(super) fn finish(mut self) -> (Pool, Vec<u8>) {
        let place = |label: Label| self.labels[label.0].expect("every label in use is bound");
        for jump in &self.jumps {
            let offset = place(jump.target) as i32 - jump.instruction as i32;
            let operand = &mut self.bytes[jump.operand..];
            if jump.is_wide {
                operand[..4].copy_from_slice(&offset.to_be_bytes());
            } else {
                let offset = i16::try_from(offset).expect("a branch spans under 32 KiB");
                operand[..2].copy_from_slice(&offset.to_be_bytes());
            }
        }
        // No instruction adds more than two slots, and a handler starts with one.
        let max_stack = u16::try_from(2 * self.bytes.len() + 1).unwrap_or(u16::MAX);
        let mut out = Vec::new();
        put(&mut out, &[max_stack, self.max_locals]);
        out.extend((self.bytes.len() as u32).to_be_bytes());
        out.extend(&self.bytes);
        put(&mut out, &[self.handlers.len() as u16]);
        for (labels, catch_index) in &self.handlers {
            put(&mut out, &labels.map(|label| place(label) as u16));
            put(&mut out, &[*catch_index]);
        }
        put(&mut out, &[0]);
        (self.pool, out)
    }
}

/// How far the opcode for this type is from the one for `int`.
fn family_offset(basic_type: BasicType) -> u8 {
    match basic_type {
        BasicType::Long => 1,
        BasicType::Float => 2,
        BasicType::Double => 3,
        BasicType::Reference => 4,
        BasicType::Void => panic!("no value has the type void"),
        _ => 0,
    }
}

fn array_family_offset(element: BasicType) -> u8 {
    match element {
        BasicType::Boolean | BasicType::Byte => 5,
        BasicType::Char => 6,
        BasicType::Short => 7,
        _ => family_offset(element),
    }
}
