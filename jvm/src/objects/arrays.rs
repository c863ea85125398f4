//! Arrays. Positions are not checked for the program: one out of bounds is a panic.

use classfile::descriptor::BasicType;

use crate::heap::header;
use crate::{ClassRef, Outcome, Ref, Trap, Value, Vm};

/// An array of this many words makes the interpreter look at the heap's size at once.
const LARGE_ARRAY_WORDS: u32 = 1 << 14;

impl Vm {
    /// What `Runtime.maxMemory` returns. One array cannot be larger.
    pub const MAX_HEAP_BYTES: usize = 4 << 30;

    /// A zeroed array whose elements are of class `component`.
    pub fn new_array(&mut self, component: ClassRef, length: i32) -> Outcome<Ref> {
        let Ok(length) = usize::try_from(length) else {
            return Err(Trap::raise("java/lang/NegativeArraySizeException", length.to_string()));
        };
        if length > i32::MAX as usize - 2 {
            let message = "Requested array size exceeds VM limit";
            return Err(Trap::raise("java/lang/OutOfMemoryError", message));
        }
        let bytes = length * component.basic_type.size();
        if bytes > Self::MAX_HEAP_BYTES {
            return Err(Trap::raise("java/lang/OutOfMemoryError", "Java heap space"));
        }
        if self.heap.used_words() * 4 + bytes > 3 * Self::MAX_HEAP_BYTES {
            return Err(Trap::limit(Self::heap_limit_reason()));
        }
        self.make_room(bytes / 4).map_err(Trap::stop)?;
        Ok(self.allocate_array(component, length))
    }

    /// An array of a primitive type, or an `Object[]`.
    pub fn new_array_from<T: Value>(&mut self, values: &[T]) -> Ref {
        let array = self.allocate_array(self.basic_class(T::TYPE), values.len());
        for (position, &value) in values.iter().enumerate() {
            self.set_element(array, position, value);
        }
        array
    }

    pub fn new_reference_array(&mut self, component: ClassRef, values: &[Ref]) -> Ref {
        let array = self.allocate_array(component, values.len());
        for (position, &value) in values.iter().enumerate() {
            self.set_element(array, position, value);
        }
        array
    }

    pub fn new_byte_array(&mut self, bytes: &[u8]) -> Ref {
        let array = self.allocate_array(self.basic_class(BasicType::Byte), bytes.len());
        self.array_bytes_mut(array).copy_from_slice(bytes);
        array
    }

    /// Arrays within arrays. `class` is that of the outermost.
    pub fn new_multi_array(&mut self, class: ClassRef, lengths: &[i32]) -> Outcome<Ref> {
        if let Some(negative) = lengths.iter().find(|&&length| length < 0) {
            return Err(Trap::raise("java/lang/NegativeArraySizeException", negative.to_string()));
        }
        let (Some(component), [length, inner @ ..]) = (class.component, lengths) else {
            return Err(Trap::raise_plain("java/lang/IllegalArgumentException"));
        };
        if !inner.is_empty() && innermost_bytes(class, lengths) > Self::MAX_HEAP_BYTES {
            return Err(Trap::raise("java/lang/OutOfMemoryError", "Java heap space"));
        }
        let array = self.new_array(component, *length)?;
        if !inner.is_empty() {
            for position in 0..*length as usize {
                let element = self.new_multi_array(component, inner)?;
                self.set_element(array, position, element);
            }
        }
        Ok(array)
    }

    #[inline]
    pub fn array_length(&self, array: Ref) -> usize {
        self.heap.word(array, header::LENGTH) as usize
    }

    /// `T` must be the type of the elements.
    #[inline]
    pub fn element<T: Value>(&self, array: Ref, position: usize) -> T {
        assert!(position < self.array_length(array));
        T::from_register(self.read_bytes(array, element_offset(position, T::TYPE), T::TYPE))
    }

    #[inline]
    pub fn set_element<T: Value>(&mut self, array: Ref, position: usize, value: T) {
        assert!(position < self.array_length(array));
        self.write_bytes(array, element_offset(position, T::TYPE), T::TYPE, value.to_register());
    }

    pub fn elements<T: Value>(&self, array: Ref) -> Vec<T> {
        (0..self.array_length(array)).map(|position| self.element(array, position)).collect()
    }

    /// The elements of an array of a primitive type, little-endian.
    pub fn array_bytes(&self, array: Ref) -> &[u8] {
        let bytes = bytemuck::cast_slice(&self.heap.content(array)[header::ELEMENTS as usize..]);
        &bytes[..self.byte_length(array)]
    }

    pub fn array_bytes_mut(&mut self, array: Ref) -> &mut [u8] {
        let length = self.byte_length(array);
        let words = &mut self.heap.content_mut(array)[header::ELEMENTS as usize..];
        &mut bytemuck::cast_slice_mut(words)[..length]
    }

    /// Copies between arrays whose elements have the same size, which may be one array.
    pub fn copy_elements(&mut self, from: (Ref, usize), to: (Ref, usize), count: usize) {
        assert!(from.1 + count <= self.array_length(from.0));
        assert!(to.1 + count <= self.array_length(to.0));
        let element = self.element_type(to.0);
        if element == BasicType::Reference && self.heap.is_shared(to.0) {
            for position in from.1..from.1 + count {
                self.heap.publish(to.0, self.element(from.0, position));
            }
        }
        self.heap.content_mut(to.0);
        let byte = |(array, position)| {
            self.heap.slot(array).start as usize * 4 + element_offset(position, element)
        };
        let (source, destination) = (byte(from), byte(to));
        bytemuck::cast_slice_mut::<u32, u8>(self.heap.arena_mut())
            .copy_within(source..source + count * element.size(), destination);
    }

    pub fn element_type(&self, array: Ref) -> BasicType {
        self.class_of(array).component.expect("an array").basic_type
    }

    /// The register of the value at a byte offset in an array.
    #[inline]
    pub(crate) fn read_bytes(&self, array: Ref, offset: usize, basic_type: BasicType) -> u64 {
        let bytes: &[u8] = bytemuck::cast_slice(self.heap.content(array));
        let mut value = [0; 8];
        value[..basic_type.size()].copy_from_slice(&bytes[offset..][..basic_type.size()]);
        crate::widen(basic_type, u64::from_le_bytes(value))
    }

    #[inline]
    pub(crate) fn write_bytes(&mut self, array: Ref, offset: usize, of: BasicType, register: u64) {
        if of == BasicType::Reference {
            self.heap.publish(array, Ref::from_register(register));
        }
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(self.heap.content_mut(array));
        bytes[offset..][..of.size()].copy_from_slice(&register.to_le_bytes()[..of.size()]);
    }

    pub(crate) fn allocate_array(&mut self, component: ClassRef, length: usize) -> Ref {
        let words = header::array_words(length, component.basic_type.size());
        if words >= LARGE_ARRAY_WORDS {
            self.tick_limit = 0;
        }
        let array = self.heap.allocate(self.program.array_of(component).id, words);
        self.heap.content_mut(array)[header::LENGTH as usize] = length as u32;
        array
    }

    pub(crate) fn heap_limit_reason() -> String {
        format!("the program's heap outgrew {} GB", Self::MAX_HEAP_BYTES >> 30)
    }

    fn byte_length(&self, array: Ref) -> usize {
        let element = self.element_type(array);
        assert_ne!(element, BasicType::Reference);
        self.array_length(array) * element.size()
    }
}

/// The size of all elements at the last level of nested arrays that has any.
fn innermost_bytes(class: ClassRef, lengths: &[i32]) -> usize {
    let components = std::iter::successors(class.component, |class| class.component);
    let levels = lengths.iter().take_while(|&&length| length > 0).zip(components);
    let (count, size) = levels.fold((1_usize, 0), |(count, _), (&length, component)| {
        (count.saturating_mul(length as usize), component.basic_type.size())
    });
    count.saturating_mul(size)
}

#[inline]
pub(crate) fn element_offset(position: usize, element: BasicType) -> usize {
    header::ELEMENTS as usize * 4 + position * element.size()
}
