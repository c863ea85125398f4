//! The words for accesses to memory, and for locks.

pub use weak_memory::Order;

use classfile::descriptor::BasicType;

use crate::class::{FieldRef, LocationId};
use crate::value::Ref;

/// An access to the bytes `start..end` of a shared object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Access {
    pub object: Ref,
    pub start: u32,
    pub end: u32,
    pub location: LocationId,
    pub mode: Mode,
    pub order: Order,
    /// Zero for a field.
    pub element_size: u8,
    /// What an access to an array takes its bytes for, if they are one value.
    pub value_type: Option<BasicType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    Read,
    /// A write, or an update that may write.
    Write,
}

/// What a fence keeps in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fence {
    /// The reads before it, and all that comes after it.
    Acquire,
    /// All that comes before it, and the writes after it.
    Release,
    Full,
}

/// How an update has gone.
#[derive(Clone, Copy)]
pub struct Updated {
    pub old: u64,
    /// What memory is to hold now, if that is to change.
    pub stored: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lock {
    Monitor(Ref),
    /// That of the class with this mirror.
    Initialization(Ref),
    /// A library's lock that natives stand in for. Nobody can test it without waiting.
    Library(Ref),
}

impl Access {
    /// The holder of a static field is its class's mirror.
    #[inline]
    pub fn of_field(holder: Ref, field: FieldRef, mode: Mode, order: Order) -> Self {
        let (start, location) = (field.word * 4, field.location);
        Self {
            object: holder,
            start,
            end: start + 4,
            location,
            mode,
            order,
            element_size: 0,
            value_type: None,
        }
    }
}

impl Lock {
    pub fn object(self) -> Ref {
        let (Self::Monitor(object) | Self::Initialization(object) | Self::Library(object)) = self;
        object
    }
}
