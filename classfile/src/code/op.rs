//! The instructions of register code.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use super::{BinaryOp, UnaryOp, Watch};
use crate::descriptor::BasicType;

/// A register of a frame. It holds 64 bits; narrower values are zero-extended.
pub type Reg = u16;

/// An index into [`super::Code::ops`].
pub type Pc = u32;

/// What a register holds, as far as a heap walk or a state encoding cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An `int` or a `float`.
    Narrow,
    /// A `long` or a `double`.
    Wide,
    Reference,
}

impl Kind {
    /// `None` for `void`.
    pub fn of(basic_type: BasicType) -> Option<Self> {
        match basic_type {
            BasicType::Void => None,
            BasicType::Long | BasicType::Double => Some(Self::Wide),
            BasicType::Reference => Some(Self::Reference),
            _ => Some(Self::Narrow),
        }
    }

    /// The kind of a type that is known not to be `void`.
    pub(super) fn of_value(basic_type: BasicType) -> Self {
        Self::of(basic_type).expect("no value has the type void")
    }

    /// The local variables or stack slots that one value takes in bytecode.
    pub(super) fn slots(self) -> usize {
        if self == Self::Wide { 2 } else { 1 }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Narrow => "an int or a float",
            Self::Wide => "a long or a double",
            Self::Reference => "a reference",
        })
    }
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    Static,
    Special,
    Virtual,
    Interface,
    Dynamic,
}

#[derive(Debug)]
pub struct Lengths(pub Box<[Reg]>);

#[derive(Clone, Debug)]
pub struct SwitchTable {
    /// Sorted by key.
    pub cases: Box<[(i32, Pc)]>,
    pub default: Pc,
}

impl SwitchTable {
    pub fn target(&self, key: i32) -> Pc {
        match self.cases.binary_search_by_key(&key, |case| case.0) {
            Ok(found) => self.cases[found].1,
            Err(_) => self.default,
        }
    }

    /// Every target, the default last. One may occur several times.
    pub fn targets(&self) -> impl Iterator<Item = Pc> {
        self.cases.iter().map(|case| case.1).chain([self.default])
    }

    pub(super) fn targets_mut(&mut self) -> impl Iterator<Item = &mut Pc> {
        self.cases.iter_mut().map(|case| &mut case.1).chain([&mut self.default])
    }
}

/// A set of the outcomes less (1), equal (2) and greater (4).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Condition {
    Less = 1,
    Equal = 2,
    LessOrEqual = 3,
    Greater = 4,
    NotEqual = 5,
    GreaterOrEqual = 6,
}

impl Condition {
    #[inline(always)]
    pub fn holds(self, a: i32, b: i32) -> bool {
        (self as u8 >> (u8::from(a >= b) + u8::from(a > b))) & 1 != 0
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Less => Self::GreaterOrEqual,
            Self::Equal => Self::NotEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::NotEqual => Self::Equal,
            Self::GreaterOrEqual => Self::Less,
        }
    }

    /// The same test with its operands exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Equal | Self::NotEqual => self,
        }
    }
}
