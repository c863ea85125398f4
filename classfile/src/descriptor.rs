//! Field and method descriptors (JVMS 4.3).

use crate::error::{FormatError, malformed};

/// A type as far as the first letter of its descriptor tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BasicType {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Reference,
    Void,
}

impl BasicType {
    pub const PRIMITIVES: [Self; 9] = [
        Self::Boolean,
        Self::Byte,
        Self::Char,
        Self::Short,
        Self::Int,
        Self::Long,
        Self::Float,
        Self::Double,
        Self::Void,
    ];

    /// The element types of `newarray`, whose operand numbers them from four.
    pub(crate) const NEWARRAY_ORDER: [Self; 8] = [
        Self::Boolean,
        Self::Char,
        Self::Float,
        Self::Double,
        Self::Byte,
        Self::Short,
        Self::Int,
        Self::Long,
    ];

    /// The type of a well-formed field or return descriptor.
    pub fn of(descriptor: &str) -> Self {
        match descriptor.as_bytes().first() {
            Some(b'Z') => Self::Boolean,
            Some(b'B') => Self::Byte,
            Some(b'C') => Self::Char,
            Some(b'S') => Self::Short,
            Some(b'I') => Self::Int,
            Some(b'J') => Self::Long,
            Some(b'F') => Self::Float,
            Some(b'D') => Self::Double,
            Some(b'V') => Self::Void,
            _ => Self::Reference,
        }
    }

    /// The descriptor of a primitive type, or that of `Object`.
    pub fn descriptor(self) -> &'static str {
        ["Z", "B", "C", "S", "I", "J", "F", "D", "Ljava/lang/Object;", "V"][self as usize]
    }

    /// The name in Java source, such as `int`.
    pub fn keyword(self) -> &'static str {
        ["boolean", "byte", "char", "short", "int", "long", "float", "double", "Object", "void"]
            [self as usize]
    }

    /// The local variables or stack slots that one value takes in bytecode.
    pub fn slots(self) -> u16 {
        match self {
            Self::Void => 0,
            Self::Long | Self::Double => 2,
            _ => 1,
        }
    }

    /// The bytes that one array element takes.
    #[inline]
    pub fn size(self) -> usize {
        [1, 1, 2, 2, 4, 8, 4, 8, 4, 0][self as usize]
    }
}

/// The field descriptors of the parameters in a well-formed method descriptor.
pub fn parameters(descriptor: &str) -> impl Iterator<Item = &str> {
    let mut rest = descriptor.get(1..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (first, tail) = rest.split_at(field_length(rest)?);
        rest = tail;
        Some(first)
    })
}

/// The return descriptor in a well-formed method descriptor.
pub fn return_type(descriptor: &str) -> &str {
    let parameters: usize = parameters(descriptor).map(str::len).sum();
    descriptor.get(parameters + 2..).unwrap_or("V")
}

/// How a constant pool names the class with this descriptor; an array keeps its descriptor.
pub fn class_name(descriptor: &str) -> &str {
    descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')).unwrap_or(descriptor)
}

/// The length of the field descriptor that `text` starts with.
fn field_length(text: &str) -> Option<usize> {
    let dimensions = text.bytes().take_while(|&byte| byte == b'[').count();
    match text.as_bytes().get(dimensions)? {
        b'L' => Some(text.find(';')? + 1),
        b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D' => Some(dimensions + 1),
        _ => None,
    }
}

/// Checks what a `Class` constant holds: an internal name, or the descriptor of an array.
pub fn check_class(name: &str) -> Result<(), FormatError> {
    let rest = match name.as_bytes() {
        array @ [b'[', ..] => skip_field(array),
        plain => skip_class_name(plain),
    };
    match rest {
        Some([]) => Ok(()),
        _ => Err(malformed!("illegal class name {name:?}")),
    }
}

pub fn check_field(descriptor: &str) -> Result<(), FormatError> {
    match skip_field(descriptor.as_bytes()) {
        Some([]) => Ok(()),
        _ => Err(malformed!("illegal field descriptor {descriptor:?}")),
    }
}

pub fn check_method(descriptor: &str) -> Result<(), FormatError> {
    let illegal = || malformed!("illegal method descriptor {descriptor:?}");
    let mut rest = descriptor.as_bytes().strip_prefix(b"(").ok_or_else(illegal)?;
    let mut slots = 0;
    while let Some(after) = skip_field(rest) {
        slots += if matches!(rest[0], b'J' | b'D') { 2 } else { 1 };
        rest = after;
    }
    match rest {
        _ if slots > 255 => Err(malformed!("too many parameters in {descriptor:?}")),
        b")V" => Ok(()),
        [b')', result @ ..] if matches!(skip_field(result), Some([])) => Ok(()),
        _ => Err(illegal()),
    }
}

/// What follows the field descriptor that `text` starts with, if it is well formed.
fn skip_field(text: &[u8]) -> Option<&[u8]> {
    let dimensions = text.iter().take(255).take_while(|&&byte| byte == b'[').count();
    match &text[dimensions..] {
        [b'L', rest @ ..] => skip_class_name(rest)?.strip_prefix(b";"),
        [b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D', rest @ ..] => Some(rest),
        _ => None,
    }
}

fn skip_class_name(text: &[u8]) -> Option<&[u8]> {
    let length = text.iter().take_while(|byte| !matches!(byte, b'.' | b';' | b'[')).count();
    (length > 0).then(|| &text[length..])
}
