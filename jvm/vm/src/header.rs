//! The words at the start of an object.

pub const CLASS: u32 = 0;
/// The owner's thread number plus one in the high half, and the entry count in the low half.
pub const MONITOR: u32 = 1;
/// The identity hash, or zero; and [`SHARED_BIT`].
pub const HASH: u32 = 2;
/// The first field of an instance.
pub const FIELDS: u32 = 3;

pub const LENGTH: u32 = 3;
/// The first element of an array. Elements are packed, and little-endian.
pub const ELEMENTS: u32 = 4;

/// A mirror has the fields of `java.lang.Class`, then these words, then its class's statics.
pub const MIRRORED_CLASS: u32 = 26;
pub const INITIALIZATION: u32 = 27;
/// The id of the class's current [`crate::Origin::Version`], or zero if it has not been redefined.
pub const VERSION: u32 = 28;
pub const STATICS: u32 = 30;

/// Set in [`HASH`] once an object that was allocated after the freeze has escaped its thread.
pub const SHARED_BIT: u32 = 1 << 31;

/// The words of an array, which must be less than 16 GB.
pub fn array_words(length: usize, element_size: usize) -> u32 {
    ELEMENTS + (length * element_size).div_ceil(4) as u32
}

/// Scatters a number into an identity hash: 31 bits, and not zero.
pub fn identity_hash(seed: u32) -> u32 {
    let mixed = (u64::from(seed) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as u32).max(1)
}

/// What [`INITIALIZATION`] holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Initialization {
    Pending,
    Done,
    /// The same, and the runtime hears of each use of the class.
    Followed,
    Failed,
    RunningOn(usize),
}

impl Initialization {
    pub const fn to_word(self) -> u32 {
        match self {
            Self::Pending => 0,
            Self::Done => 1,
            Self::Failed => 2,
            Self::Followed => 3,
            Self::RunningOn(thread) => 4 + thread as u32,
        }
    }

    pub fn from_word(word: u32) -> Self {
        match word {
            0 => Self::Pending,
            1 => Self::Done,
            2 => Self::Failed,
            3 => Self::Followed,
            thread => Self::RunningOn(thread as usize - 4),
        }
    }
}
