//! The instructions of register code.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use super::Watch;
use crate::descriptor::BasicType;
use crate::instruction::{BinaryOp, CallKind, Condition, Kind, SwitchTable, UnaryOp};

/// A register of a frame. It holds 64 bits; narrower values are zero-extended.
pub type Reg = u16;

/// An index into [`super::Code::ops`].
pub type Pc = u32;

/// One instruction. It reads all its operands before it writes `dst`, and writes nothing if it
/// throws or is suspended, so that it can be run again.
///
/// `index` is a constant pool index. A `cache` starts at zero and belongs to the interpreter.
#[derive(Debug)]
pub enum Op {
    /// A number, or null.
    Const {
        dst: Reg,
        bits: u64,
    },
    /// A string, class, method type, method handle or dynamic constant.
    LoadConstant {
        dst: Reg,
        index: u16,
        cache: AtomicU32,
    },
    Move {
        dst: Reg,
        src: Reg,
        kind: Kind,
    },

    IntAdd {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    IntAddConst {
        dst: Reg,
        a: Reg,
        b: i32,
    },
    IntSub {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    IntMul {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    IntAnd {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    IntAndConst {
        dst: Reg,
        a: Reg,
        b: i32,
    },
    IntXor {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    /// The rarer operations share one instruction.
    Binary {
        op: BinaryOp,
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    BinaryConst {
        op: BinaryOp,
        dst: Reg,
        a: Reg,
        b: u64,
    },
    Unary {
        op: UnaryOp,
        dst: Reg,
        src: Reg,
    },

    /// Compares the low 32 bits as `int`s. `kind` is `Narrow` or `Reference`.
    If {
        condition: Condition,
        kind: Kind,
        a: Reg,
        b: Reg,
        target: Pc,
        watch: Watch,
    },
    IfConst {
        condition: Condition,
        kind: Kind,
        a: Reg,
        b: i32,
        target: Pc,
        watch: Watch,
    },
    Goto {
        target: Pc,
        watch: Watch,
    },
    Switch {
        key: Reg,
        table: Box<SwitchTable>,
        watch: Watch,
    },
    Return {
        src: Reg,
        kind: Kind,
    },
    ReturnVoid,
    Throw {
        src: Reg,
    },

    GetField {
        dst: Reg,
        object: Reg,
        index: u16,
        kind: Kind,
        cache: AtomicU64,
    },
    /// The value has been narrowed to the field's type.
    PutField {
        src: Reg,
        object: Reg,
        index: u16,
        kind: Kind,
        cache: AtomicU64,
    },
    GetStatic {
        dst: Reg,
        index: u16,
        kind: Kind,
        cache: AtomicU64,
    },
    PutStatic {
        src: Reg,
        index: u16,
        kind: Kind,
        cache: AtomicU64,
    },

    /// `element` is `Byte` for `baload`, whether the array holds bytes or booleans.
    ArrayLoad {
        dst: Reg,
        array: Reg,
        position: Reg,
        element: BasicType,
    },
    ArrayStore {
        src: Reg,
        array: Reg,
        position: Reg,
        element: BasicType,
    },
    ArrayLength {
        dst: Reg,
        array: Reg,
    },

    New {
        dst: Reg,
        index: u16,
        cache: AtomicU32,
    },
    NewPrimitiveArray {
        dst: Reg,
        length: Reg,
        element: BasicType,
    },
    /// `index` names the class of the elements.
    NewReferenceArray {
        dst: Reg,
        length: Reg,
        index: u16,
    },
    /// `index` names the class of the array.
    NewMultiArray {
        dst: Reg,
        index: u16,
        lengths: Box<Lengths>,
    },
    CheckCast {
        src: Reg,
        index: u16,
        cache: AtomicU32,
    },
    InstanceOf {
        dst: Reg,
        src: Reg,
        index: u16,
        cache: AtomicU32,
    },

    MonitorEnter {
        object: Reg,
    },
    MonitorExit {
        object: Reg,
    },
    /// The `Class` object of the method's own class, which a static synchronized method locks.
    LoadOwnClass {
        dst: Reg,
    },

    /// `dst` is always written; for a `void` method it is a register that is dead afterwards.
    Invoke {
        dst: Reg,
        call: Box<Call>,
    },

    /// Only notes that control has come here. See [`super::Code::with_probes`].
    Probe {
        is_hit: AtomicBool,
    },
}

/// A call site.
#[derive(Debug)]
pub struct Call {
    pub kind: CallKind,
    pub index: u16,
    /// One register for each argument, the receiver first; a `long` takes one.
    pub arguments: Box<[Reg]>,
    pub argument_kinds: Box<[Kind]>,
    pub cache: AtomicU64,
}

#[derive(Debug)]
pub struct Lengths(pub Box<[Reg]>);
