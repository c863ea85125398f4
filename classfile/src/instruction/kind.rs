//! The kinds of values.

use std::fmt;

use crate::descriptor::BasicType;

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
    #[inline]
    pub fn of_value(basic_type: BasicType) -> Self {
        Self::of(basic_type).expect("no value has the type void")
    }

    /// The local variables or stack slots that one value takes in bytecode.
    pub(crate) fn slots(self) -> usize {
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
