//! How natives make, read and change objects.
//!
//! These accesses are hidden from the search. That is right for fresh objects, for immutable ones
//! and for the VM's own bookkeeping. For data that the program may share between threads, announce
//! the access first, or use the functions of `watched`, which do.

pub(crate) mod arrays;
mod strings;
mod table;
mod throwables;
mod watched;

use classfile::descriptor::BasicType;

pub use watched::{ARRAY_BASE_OFFSET, Mode, Order};

use crate::heap::{header, identity_hash};
use crate::report::Assumption;
use crate::{ClassRef, FieldRef, Outcome, Ref, Value, Vm};

/// After the freeze a thread's identity hashes repeat after this many, so that a loop which hashes
/// new objects has finitely many states.
const HASHES_PER_THREAD: u32 = 256;

impl Vm {
    /// The class of an object that is not null.
    #[inline]
    pub fn class_of(&self, object: Ref) -> ClassRef {
        self.heap.class_of(object)
    }

    /// False for null.
    pub fn is_instance(&self, object: Ref, class: ClassRef) -> bool {
        !object.is_null() && self.class_of(object).is_subtype_of(class)
    }

    /// Initialises a class, and makes an instance on which no constructor has run.
    pub fn new_object(&mut self, class: ClassRef) -> Outcome<Ref> {
        self.initialize(class)?;
        Ok(self.allocate(class))
    }

    /// An instance, whether or not its class is initialised.
    #[inline]
    pub fn allocate(&mut self, class: ClassRef) -> Ref {
        self.heap.allocate(class.id, class.layout.instance_words)
    }

    /// The one instance of a class that has no instance fields. Making it changes no state.
    #[inline]
    pub fn sole_instance(&mut self, class: ClassRef) -> Ref {
        self.adopt(self.program.sole_instance(class))
    }

    /// Reads the instance field of this name in the object's topmost class that has one, so that
    /// a subclass of the user's cannot hide it. Panics if there is none.
    pub fn get<T: Value>(&self, object: Ref, name: &str) -> T {
        T::from_register(self.read_field(object, self.instance_field::<T>(object, name)))
    }

    /// Writes the field that [`Vm::get`] reads.
    pub fn set<T: Value>(&mut self, object: Ref, name: &str, value: T) {
        self.write_field(object, self.instance_field::<T>(object, name), value.to_register());
    }

    /// Reads a static field, whether or not the class is initialised. Panics if there is none.
    pub fn get_static<T: Value>(&mut self, class: ClassRef, name: &str) -> T {
        let field = static_field(class, name);
        let mirror = self.mirror(field.class);
        T::from_register(self.read_field(mirror, field))
    }

    pub fn set_static<T: Value>(&mut self, class: ClassRef, name: &str, value: T) {
        let field = static_field(class, name);
        let mirror = self.mirror(field.class);
        self.write_field(mirror, field, value.to_register());
    }

    /// The register of a field. The holder of a static field is its class's mirror.
    #[inline]
    pub fn read_field(&self, holder: Ref, field: FieldRef) -> u64 {
        self.read_words(holder, field.word, field.basic_type.size() == 8)
    }

    #[inline]
    pub fn write_field(&mut self, holder: Ref, field: FieldRef, register: u64) {
        if field.basic_type == BasicType::Reference {
            self.heap.publish(holder, Ref::from_register(register));
        }
        let register = crate::widen(field.basic_type, register);
        self.write_words(holder, field.word, field.basic_type.size() == 8, register);
    }

    /// `System.identityHashCode`, for an object that is not null.
    pub fn identity_hash(&mut self, object: Ref) -> Outcome<i32> {
        self.note(Assumption::IdentityHashes);
        let word = self.heap.word(object, header::HASH);
        self.watch_hashing(object, word & !header::SHARED_BIT == 0);
        if word & !header::SHARED_BIT != 0 {
            return Ok((word & !header::SHARED_BIT) as i32);
        }
        let hash = if self.heap.is_frozen() {
            if self.heap.is_shared(object) {
                // The thread that hashes it first decides its hash.
                self.visible_step()?;
            }
            let thread = &mut self.threads[self.current];
            thread.status.hashes = (thread.status.hashes + 1) % HASHES_PER_THREAD;
            identity_hash(!(self.current as u32 * HASHES_PER_THREAD + thread.status.hashes))
        } else {
            self.early_hashes += 1;
            identity_hash(self.early_hashes)
        };
        self.heap.content_mut(object)[header::HASH as usize] = word | hash;
        Ok(hash as i32)
    }

    /// Copies a constant in, if this heap lacks it.
    #[inline]
    pub(crate) fn adopt(&mut self, constant: Ref) -> Ref {
        if !self.heap.has(constant) {
            self.heap.adopt_constants();
        }
        constant
    }

    #[inline]
    pub(crate) fn read_words(&self, object: Ref, word: u32, is_wide: bool) -> u64 {
        let high = if is_wide { self.heap.word(object, word + 1) } else { 0 };
        u64::from(high) << 32 | u64::from(self.heap.word(object, word))
    }

    #[inline]
    pub(crate) fn write_words(&mut self, object: Ref, word: u32, is_wide: bool, register: u64) {
        let content = self.heap.content_mut(object);
        content[word as usize] = register as u32;
        if is_wide {
            content[word as usize + 1] = (register >> 32) as u32;
        }
    }

    #[inline]
    fn instance_field<T: Value>(&self, object: Ref, name: &str) -> FieldRef {
        let class_id = self.heap.word(object, header::CLASS);
        let hash = (class_id as usize).wrapping_mul(31) ^ name.as_ptr().addr();
        let recent = &self.recent_fields[hash % self.recent_fields.len()];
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

fn static_field(class: ClassRef, name: &str) -> FieldRef {
    let field = class.field_named(name).filter(|field| field.is_static());
    field.unwrap_or_else(|| panic!("{class:?} has no static field {name}"))
}
