//! The operands of calls, switches and branches.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    Static,
    Special,
    Virtual,
    Interface,
    Dynamic,
}

/// A target is a position in the code that holds the switch.
#[derive(Clone, Debug)]
pub struct SwitchTable {
    /// Sorted by key.
    pub cases: Box<[(i32, u32)]>,
    pub default: u32,
}

impl SwitchTable {
    pub fn target(&self, key: i32) -> u32 {
        match self.cases.binary_search_by_key(&key, |case| case.0) {
            Ok(found) => self.cases[found].1,
            Err(_) => self.default,
        }
    }

    /// Every target, the default last. One may occur several times.
    pub fn targets(&self) -> impl Iterator<Item = u32> {
        self.cases.iter().map(|case| case.1).chain([self.default])
    }

    pub(crate) fn targets_mut(&mut self) -> impl Iterator<Item = &mut u32> {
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
