//! The accesses that the runtime sees, whether bytecode or a native makes them.

use std::ops::Range;

use classfile::descriptor::BasicType;

use crate::class::{ClassRef, FieldRef, Location};
use crate::context::Context;
use crate::header;
use crate::memory::{Access, Mode, Order, Updated};
use crate::runtime::Operation;
use crate::trap::{Outcome, Trap};
use crate::value::{Ref, Value, widen};
use crate::vm::{ARRAY_BASE_OFFSET, Hashing, Vm, element_offset, static_field};

/// A field or an array element, with the type that it is accessed as.
#[derive(Clone, Copy)]
pub struct Variable {
    holder: Ref,
    place: Place,
    of: BasicType,
}

#[derive(Clone, Copy)]
enum Place {
    Field(FieldRef),
    /// At this byte offset.
    Element(usize),
}

impl Context<'_> {
    /// Reads the instance field of this name in the object's topmost class that has one, so that
    /// a subclass of the user's cannot hide it. Panics if there is none.
    pub fn get<T: Value>(&mut self, object: Ref, name: &str) -> Outcome<T> {
        let field = self.instance_field::<T>(object, name);
        self.read(object, field).map(T::from_register)
    }

    /// Writes the field that [`Context::get`] reads.
    pub fn set<T: Value>(&mut self, object: Ref, name: &str, value: T) -> Outcome<()> {
        let field = self.instance_field::<T>(object, name);
        self.write(object, field, value.to_register())
    }

    /// Reads a static field, whether or not the class is initialised. Panics if there is none.
    pub fn get_static<T: Value>(&mut self, class: ClassRef, name: &str) -> Outcome<T> {
        let field = static_field(class, name);
        let mirror = self.mirror(field.class);
        self.read(mirror, field).map(T::from_register)
    }

    pub fn set_static<T: Value>(&mut self, class: ClassRef, name: &str, value: T) -> Outcome<()> {
        let field = static_field(class, name);
        let mirror = self.mirror(field.class);
        self.write(mirror, field, value.to_register())
    }

    /// The register of a field. The holder of a static field is its class's mirror.
    #[inline]
    pub fn read(&mut self, holder: Ref, field: FieldRef) -> Outcome<u64> {
        self.load(Variable::field(holder, field), field.order())
    }

    #[inline]
    pub fn write(&mut self, holder: Ref, field: FieldRef, register: u64) -> Outcome<()> {
        self.store(Variable::field(holder, field), field.order(), register)
    }

    /// All elements of an array, read at once. `T` must be their type.
    pub fn elements<T: Value>(&mut self, array: Ref) -> Outcome<Vec<T>> {
        self.announce_elements(array, 0..self.array_length(array), Mode::Read)?;
        Ok(self.raw_elements(array))
    }

    #[inline(always)]
    pub fn load(&mut self, variable: Variable, order: Order) -> Outcome<u64> {
        let latest = variable.raw_read(self.vm);
        match variable.access(self.vm, Mode::Read, order) {
            Some(access) => {
                self.runtime.load(self.vm, access, latest).map(|it| widen(variable.of, it))
            }
            None => Ok(latest),
        }
    }

    #[inline(always)]
    pub fn store(&mut self, variable: Variable, order: Order, register: u64) -> Outcome<()> {
        let held = self.announce_store(variable, order, register)?;
        variable.raw_write(self.vm, held);
        Ok(())
    }

    /// Atomically reads a variable, and writes what `change` makes of it, if anything. Returns the
    /// old value.
    #[inline]
    pub fn update(
        &mut self,
        variable: Variable,
        order: Order,
        change: impl Fn(u64) -> Option<u64>,
    ) -> Outcome<u64> {
        self.announce_release(variable, order)?;
        let latest = variable.raw_read(self.vm);
        let Updated { old, stored } = match variable.access(self.vm, Mode::Write, order) {
            Some(access) => {
                let change = |old| change(widen(variable.of, old));
                self.runtime.update(self.vm, access, latest, &change)?
            }
            None => Updated { old: latest, stored: change(latest) },
        };
        stored.into_iter().for_each(|it| variable.raw_write(self.vm, it));
        Ok(widen(variable.of, old))
    }

    /// Announces an access to a field, for a native that makes it raw, or only stands for it.
    pub fn announce_field(&mut self, holder: Ref, field: FieldRef, mode: Mode) -> Outcome<()> {
        let access = Variable::field(holder, field).access(self.vm, mode, field.order());
        access.map_or(Ok(()), |access| self.runtime.announce(self.vm, access))
    }

    /// The same for a plain access to some elements of an array, all at once.
    pub fn announce_elements(
        &mut self,
        array: Ref,
        range: Range<usize>,
        mode: Mode,
    ) -> Outcome<()> {
        if range.is_empty() || !self.state.heap.is_shared(array) {
            return Ok(());
        }
        let element = self.element_type(array);
        let bytes = element_offset(range.start, element)..element_offset(range.end, element);
        self.running.shared_writes += u64::from(mode == Mode::Write);
        let access = Some(element_access(self.vm, array, bytes, mode, Order::Plain));
        let access = access.filter(|access| self.running.watched_reads.wants(access));
        access.map_or(Ok(()), |access| self.runtime.announce(self.vm, access))
    }

    /// A shallow copy, as `Object.clone` makes it.
    pub fn clone_object(&mut self, object: Ref) -> Outcome<Ref> {
        let class = self.class_of(object);
        if class.is_array() {
            self.announce_elements(object, 0..self.array_length(object), Mode::Read)?;
            let words = self.state.heap.slot(object).size;
            self.runtime.allocate(self.vm, words as usize)?;
            self.note_array_of(words);
        } else if self.state.heap.is_shared(object) {
            for field in class.lineage().flat_map(|class| class.fields()) {
                if !field.is_static() {
                    self.announce_field(object, field, Mode::Read)?;
                }
            }
        }
        let heap = &mut self.vm.state.heap;
        let original = heap.slot(object);
        let copy = heap.allocate(class.id, original.size);
        let (start, skipped) = (original.start as usize, header::FIELDS as usize);
        let destination = heap.slot(copy).start as usize + skipped;
        heap.arena_mut().copy_within(start + skipped..start + original.size as usize, destination);
        Ok(copy)
    }

    /// `System.identityHashCode`, for an object that is not null.
    pub fn identity_hash(&mut self, object: Ref, hashing: Hashing) -> Outcome<i32> {
        self.synchronize(Operation::Hash { object, is_new: !self.has_hash(object) })?;
        Ok(self.hash_of(object, hashing) as i32)
    }

    #[inline(always)]
    fn announce_release(&mut self, variable: Variable, order: Order) -> Outcome<()> {
        if order.releases() && self.running.watched_reads.all && !self.is_shared(variable.holder) {
            self.synchronize(Operation::WriteUnshared(variable.holder))?;
        }
        Ok(())
    }

    /// The first half of [`Context::store`], for a store that may still throw.
    #[inline(always)]
    pub(crate) fn announce_store(
        &mut self,
        variable: Variable,
        order: Order,
        register: u64,
    ) -> Outcome<u64> {
        self.announce_release(variable, order)?;
        let access = variable.access(self.vm, Mode::Write, order);
        access.map_or(Ok(register), |access| self.runtime.store(self.vm, access, register))
    }
}

impl Variable {
    /// The holder of a static field is its class's mirror.
    #[inline(always)]
    pub fn field(holder: Ref, field: FieldRef) -> Self {
        Self { holder, place: Place::Field(field), of: field.basic_type }
    }

    /// The one that an access is to, unless that is to several.
    pub fn of_access(vm: &Vm, access: Access) -> Option<Self> {
        let (holder, start) = (access.object, access.start as usize);
        match vm.program.location(access.location) {
            Location::Field(field) => Some(Self::field(holder, field)),
            Location::Elements(class) => {
                let of = access.value_type.unwrap_or(class.component?.basic_type);
                let is_whole = access.end as usize - start == of.size();
                is_whole.then_some(Self { holder, place: Place::Element(start), of })
            }
        }
    }

    pub fn basic_type(self) -> BasicType {
        self.of
    }

    /// `of` must be as wide as the array's elements, and the position within its bounds.
    #[inline(always)]
    pub fn element(array: Ref, position: usize, of: BasicType) -> Self {
        Self { holder: array, place: Place::Element(element_offset(position, of)), of }
    }

    /// What lies at an `Unsafe` offset in an object that is not null.
    pub fn at_offset(vm: &Vm, holder: Ref, offset: i64, of: BasicType) -> Outcome<Self> {
        let class = vm.class_of(holder);
        let is_alike =
            |actual: BasicType| (actual == BasicType::Reference) == (of == BasicType::Reference);
        let place = usize::try_from(offset).ok().and_then(|start| match class.component {
            Some(component) => {
                let end = element_offset(vm.array_length(holder), component.basic_type);
                let fits = offset >= ARRAY_BASE_OFFSET
                    && start + of.size() <= end
                    && is_alike(component.basic_type)
                    && (of != BasicType::Reference || start % 4 == 0);
                fits.then_some(Place::Element(start))
            }
            None => (vm.field_at(holder, start))
                .filter(|it| it.basic_type.size() == of.size() && is_alike(it.basic_type))
                .map(Place::Field),
        });
        place.map(|place| Self { holder, place, of }).ok_or_else(|| {
            Trap::unsupported(format!(
                "an Unsafe access to a {} at offset {offset} of a {class:?}, where there is none",
                of.keyword()
            ))
        })
    }

    /// The runtime does not see this.
    #[inline(always)]
    pub fn raw_read(self, vm: &Vm) -> u64 {
        match self.place {
            Place::Field(field) if field.basic_type == self.of => vm.raw_read(self.holder, field),
            Place::Field(field) => widen(self.of, vm.raw_read(self.holder, field)),
            Place::Element(offset) => vm.raw_read_at(self.holder, offset, self.of),
        }
    }

    /// Nor this.
    #[inline(always)]
    pub fn raw_write(self, vm: &mut Vm, register: u64) {
        vm.running.shared_writes += u64::from(vm.state.heap.is_shared(self.holder));
        match self.place {
            Place::Field(field) => vm.raw_write(self.holder, field, register),
            Place::Element(offset) => vm.raw_write_at(self.holder, offset, self.of, register),
        }
    }

    /// `None` if the runtime need not hear of it.
    #[inline(always)]
    fn access(self, vm: &Vm, mode: Mode, order: Order) -> Option<Access> {
        let access = match self.place {
            _ if !vm.state.heap.is_shared(self.holder) => return None,
            Place::Field(field) if field.is_constant => return None,
            Place::Field(field) => Access::of_field(self.holder, field, mode, order),
            Place::Element(start) => {
                let bytes = start..start + self.of.size();
                Access {
                    value_type: Some(self.of),
                    ..element_access(vm, self.holder, bytes, mode, order)
                }
            }
        };
        vm.running.watched_reads.wants(&access).then_some(access)
    }
}

#[inline]
fn element_access(vm: &Vm, array: Ref, bytes: Range<usize>, mode: Mode, order: Order) -> Access {
    let class = vm.class_of(array);
    let element_size = class.component.map_or(1, |it| it.basic_type.size() as u8);
    let (start, end) = (bytes.start as u32, bytes.end.min(u32::MAX as usize) as u32);
    Access {
        object: array,
        start,
        end,
        location: class.elements,
        mode,
        order,
        element_size,
        value_type: None,
    }
}
