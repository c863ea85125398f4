//! Makes, reads and changes instances.

use classfile::descriptor::BasicType;

use super::Vm;
use crate::class::{ClassRef, FieldRef};
use crate::header;
use crate::value::{Ref, Value, widen};

impl Vm {
    /// The class of an object that is not null.
    #[inline]
    pub fn class_of(&self, object: Ref) -> ClassRef {
        self.state.heap.class_of(object)
    }

    /// False for null.
    pub fn is_instance(&self, object: Ref, class: ClassRef) -> bool {
        !object.is_null() && self.class_of(object).is_subtype_of(class)
    }

    /// An instance, whether or not its class is initialised.
    #[inline]
    pub fn allocate(&mut self, class: ClassRef) -> Ref {
        self.state.heap.allocate(class.id, class.layout.instance_words)
    }

    /// The one instance of a class that has no instance fields. Making it changes no state.
    #[inline]
    pub fn sole_instance(&mut self, class: ClassRef) -> Ref {
        self.adopt(self.program.sole_instance(class))
    }

    /// Reads the instance field of this name in the object's topmost class that has one, so that
    /// a subclass of the user's cannot hide it. Panics if there is none.
    pub fn raw_get<T: Value>(&self, object: Ref, name: &str) -> T {
        T::from_register(self.raw_read(object, self.instance_field::<T>(object, name)))
    }

    /// Writes the field that [`Vm::raw_get`] reads.
    pub fn raw_set<T: Value>(&mut self, object: Ref, name: &str, value: T) {
        self.raw_write(object, self.instance_field::<T>(object, name), value.to_register());
    }

    /// Reads a static field, whether or not the class is initialised. Panics if there is none.
    pub fn raw_get_static<T: Value>(&mut self, class: ClassRef, name: &str) -> T {
        let field = static_field(class, name);
        let mirror = self.mirror(field.class);
        T::from_register(self.raw_read(mirror, field))
    }

    pub fn raw_set_static<T: Value>(&mut self, class: ClassRef, name: &str, value: T) {
        let field = static_field(class, name);
        let mirror = self.mirror(field.class);
        self.raw_write(mirror, field, value.to_register());
    }

    /// The register of a field. The holder of a static field is its class's mirror.
    #[inline]
    pub fn raw_read(&self, holder: Ref, field: FieldRef) -> u64 {
        self.read_words(holder, field.word, field.basic_type.size() == 8)
    }

    #[inline]
    pub fn raw_write(&mut self, holder: Ref, field: FieldRef, register: u64) {
        if field.basic_type == BasicType::Reference {
            self.state.heap.publish(holder, Ref::from_register(register));
        }
        let register = widen(field.basic_type, register);
        self.write_words(holder, field.word, field.basic_type.size() == 8, register);
    }

    /// Whether other threads may be able to reach the object. False before the freeze.
    pub fn is_shared(&self, object: Ref) -> bool {
        !object.is_null() && self.state.heap.is_shared(object)
    }

    /// The field that starts at a byte offset of an instance or a mirror.
    pub fn field_at(&self, object: Ref, offset: usize) -> Option<FieldRef> {
        let class = self.class_of(object);
        let is_here = |field: &FieldRef| field.word as usize * 4 == offset;
        if class == self.program.core().class && offset >= header::STATICS as usize * 4 {
            let statics = self.mirrored_class(object).fields().iter().filter(|it| it.is_static());
            return statics.into_iter().find(is_here);
        }
        let fields = class.lineage().flat_map(|class| class.fields());
        fields.filter(|field| !field.is_static()).find(is_here)
    }

    /// Copies a constant in, if this heap lacks it.
    #[inline]
    pub(crate) fn adopt(&mut self, constant: Ref) -> Ref {
        if !self.state.heap.has(constant) {
            self.state.heap.adopt_constants();
        }
        constant
    }

    #[inline]
    pub(crate) fn read_words(&self, object: Ref, word: u32, is_wide: bool) -> u64 {
        let high = if is_wide { self.state.heap.word(object, word + 1) } else { 0 };
        u64::from(high) << 32 | u64::from(self.state.heap.word(object, word))
    }

    #[inline]
    pub(crate) fn write_words(&mut self, object: Ref, word: u32, is_wide: bool, register: u64) {
        let content = self.state.heap.content_mut(object);
        content[word as usize] = register as u32;
        if is_wide {
            content[word as usize + 1] = (register >> 32) as u32;
        }
    }

    #[inline]
    pub(crate) fn instance_field<T: Value>(&self, object: Ref, name: &str) -> FieldRef {
        let class_id = self.state.heap.word(object, header::CLASS);
        let hash = (class_id as usize).wrapping_mul(31) ^ name.as_ptr().addr();
        let recent = &self.caches.fields[hash % self.caches.fields.len()];
        if let Some((_, field)) = recent.get().filter(|it| it.0 == class_id && it.1.name == name) {
            return field;
        }
        let class = self.class_of(object);
        let field = (class.ancestors.iter().chain([&class]))
            .find_map(|class| class.fields().iter().find(|it| it.name == name && !it.is_static()))
            .unwrap_or_else(|| panic!("{class:?} has no field {name}"));
        debug_assert_eq!(field.basic_type, T::TYPE, "the type of {field:?}");
        recent.set(Some((class_id, field)));
        field
    }
}

pub(crate) fn static_field(class: ClassRef, name: &str) -> FieldRef {
    let field = class.field_named(name).filter(|field| field.is_static());
    field.unwrap_or_else(|| panic!("{class:?} has no static field {name}"))
}
