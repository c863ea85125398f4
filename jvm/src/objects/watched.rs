//! Accesses by natives that the search sees, as it sees those of bytecode.

use std::ops::Range;

use classfile::descriptor::BasicType;

use super::arrays::element_offset;
use crate::check::Access;
use crate::heap::header;
use crate::{FieldRef, Outcome, Ref, Trap, Vm};

/// The offset that `Unsafe` uses for the first element of any array.
pub const ARRAY_BASE_OFFSET: i64 = header::ELEMENTS as i64 * 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    Read,
    /// A write, or an update that may write.
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    /// Can be part of a data race.
    Plain,
    /// Runs as a volatile access, but orders nothing else.
    Opaque,
    /// Acquire or release. It runs as a volatile access, but promises less.
    Relaxed,
    Volatile,
}

impl Vm {
    /// Announces an access to a field; the holder of a static one is its class's mirror.
    pub fn access_field(&mut self, holder: Ref, field: FieldRef, mode: Mode) -> Outcome<()> {
        let order = if field.is_volatile() { Order::Volatile } else { Order::Plain };
        self.access_field_as(holder, field, mode, order)
    }

    /// Announces a plain access to some elements of an array, all at once.
    pub fn access_elements(&mut self, array: Ref, range: Range<usize>, mode: Mode) -> Outcome<()> {
        if range.is_empty() || !self.heap.is_shared(array) {
            return Ok(());
        }
        let element = self.element_type(array);
        let bytes = element_offset(range.start, element)..element_offset(range.end, element);
        self.access_bytes(array, bytes, mode, Order::Plain)
    }

    /// Whether other threads may be able to reach the object. False before the freeze.
    pub fn is_shared(&self, object: Ref) -> bool {
        !object.is_null() && self.heap.is_shared(object)
    }

    /// A shallow copy, as `Object.clone` makes it.
    pub fn clone_object(&mut self, object: Ref) -> Outcome<Ref> {
        let class = self.class_of(object);
        if class.is_array() {
            self.access_elements(object, 0..self.array_length(object), Mode::Read)?;
        } else if self.heap.is_shared(object) {
            for field in class.lineage().flat_map(|class| class.fields()) {
                if !field.is_static() {
                    self.access_field(object, field, Mode::Read)?;
                }
            }
        }
        let original = self.heap.slot(object);
        let copy = self.heap.allocate(class.id, original.size);
        let (start, skipped) = (original.start as usize, header::FIELDS as usize);
        let destination = self.heap.slot(copy).start as usize + skipped;
        let words = start + skipped..start + original.size as usize;
        self.heap.arena_mut().copy_within(words, destination);
        Ok(copy)
    }

    /// Reads the value at an `Unsafe` offset in an object that is not null.
    pub fn load(&mut self, object: Ref, offset: i64, of: BasicType, order: Order) -> Outcome<u64> {
        self.at_offset(object, offset, of, (Mode::Read, order), |_| None)
    }

    /// In one step, reads the value at an `Unsafe` offset, and writes what `change` makes of it, if
    /// anything. Returns the old value.
    pub fn update(
        &mut self,
        object: Ref,
        offset: i64,
        of: BasicType,
        order: Order,
        change: impl FnOnce(u64) -> Option<u64>,
    ) -> Outcome<u64> {
        self.at_offset(object, offset, of, (Mode::Write, order), change)
    }

    fn at_offset(
        &mut self,
        object: Ref,
        offset: i64,
        of: BasicType,
        (mode, order): (Mode, Order),
        change: impl FnOnce(u64) -> Option<u64>,
    ) -> Outcome<u64> {
        if matches!(order, Order::Opaque | Order::Relaxed) && self.is_booted {
            self.note_relaxed_access();
        }
        let class = self.class_of(object);
        let wild = || {
            Trap::unsupported(format!(
                "an Unsafe access to a {} at offset {offset} of a {class:?}, where there is none",
                of.keyword()
            ))
        };
        let start = usize::try_from(offset).map_err(|_| wild())?;
        let is_reference = of == BasicType::Reference;
        if let Some(component) = class.component {
            let element = component.basic_type;
            let end = element_offset(self.array_length(object), element);
            if offset < ARRAY_BASE_OFFSET
                || start + of.size() > end
                || is_reference != (element == BasicType::Reference)
                || is_reference && start % 4 != 0
            {
                return Err(wild());
            }
            if self.heap.is_shared(object) {
                self.access_bytes(object, start..start + of.size(), mode, order)?;
            }
            let old = self.read_bytes(object, start, of);
            if let Some(new) = change(old) {
                self.write_bytes(object, start, of, new);
            }
            return Ok(old);
        }
        let field = self.field_at(object, start).ok_or_else(wild)?;
        if field.basic_type.size() != of.size()
            || is_reference != (field.basic_type == BasicType::Reference)
        {
            return Err(wild());
        }
        self.access_field_as(object, field, mode, order)?;
        let old = crate::widen(of, self.read_field(object, field));
        if let Some(new) = change(old) {
            self.write_field(object, field, new);
        }
        Ok(old)
    }

    /// The field that starts at a byte offset of an instance or a mirror.
    pub(crate) fn field_at(&self, object: Ref, offset: usize) -> Option<FieldRef> {
        let class = self.class_of(object);
        let is_here = |field: &FieldRef| field.word as usize * 4 == offset;
        if class == self.program.core().class && offset >= header::STATICS as usize * 4 {
            let statics = self.mirrored_class(object).fields().iter().filter(|it| it.is_static());
            return statics.into_iter().find(is_here);
        }
        let fields = class.lineage().flat_map(|class| class.fields());
        fields.filter(|field| !field.is_static()).find(is_here)
    }

    #[inline]
    fn access_field_as(
        &mut self,
        holder: Ref,
        field: FieldRef,
        mode: Mode,
        order: Order,
    ) -> Outcome<()> {
        if !self.heap.is_shared(holder) || field.is_constant {
            return Ok(());
        }
        let start = field.word * 4;
        self.access(Access {
            object: holder,
            start,
            end: start + 4,
            location: field.location,
            mode,
            order,
            element_size: 0,
        })
    }

    pub(crate) fn access_bytes(
        &mut self,
        array: Ref,
        bytes: Range<usize>,
        mode: Mode,
        order: Order,
    ) -> Outcome<()> {
        let class = self.class_of(array);
        let element_size = class.component.map_or(1, |it| it.basic_type.size() as u8);
        let (start, end) = (bytes.start as u32, bytes.end.min(u32::MAX as usize) as u32);
        self.access(Access {
            object: array,
            start,
            end,
            location: class.elements,
            mode,
            order,
            element_size,
        })
    }
}
