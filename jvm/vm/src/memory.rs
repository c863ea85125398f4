//! The words for accesses to memory, and for locks.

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    Read,
    /// A write, or an update that may write.
    Write,
}

/// The access modes of `VarHandle`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    Plain,
    Opaque,
    Acquire,
    Release,
    Volatile,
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
        Self { object: holder, start, end: start + 4, location, mode, order, element_size: 0 }
    }
}

impl Order {
    /// That of a field's own declaration.
    #[inline]
    pub fn of(field: FieldRef) -> Self {
        if field.is_volatile() { Self::Volatile } else { Self::Plain }
    }
}

impl Lock {
    pub fn object(self) -> Ref {
        let (Self::Monitor(object) | Self::Initialization(object) | Self::Library(object)) = self;
        object
    }
}
