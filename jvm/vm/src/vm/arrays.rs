//! Arrays. Positions are not checked for the program: one out of bounds is a panic.

use classfile::descriptor::BasicType;

use super::Vm;
use crate::class::ClassRef;
use crate::header;
use crate::value::{Ref, Value, widen};

/// The offset that `Unsafe` uses for the first element of any array.
pub const ARRAY_BASE_OFFSET: i64 = header::ELEMENTS as i64 * 4;

/// An array of this many words makes the interpreter look at the heap's size at once.
const LARGE_ARRAY_WORDS: u32 = 1 << 14;

impl Vm {
    /// What `Runtime.maxMemory` returns. One array cannot be larger.
    pub const MAX_HEAP_BYTES: usize = 4 << 30;

    /// An array of a primitive type, or an `Object[]`.
    pub fn new_array_from<T: Value>(&mut self, values: &[T]) -> Ref {
        let array = self.allocate_array(self.basic_class(T::TYPE), values.len());
        for (position, &value) in values.iter().enumerate() {
            self.raw_set_element(array, position, value);
        }
        array
    }

    pub fn new_reference_array(&mut self, component: ClassRef, values: &[Ref]) -> Ref {
        let array = self.allocate_array(component, values.len());
        for (position, &value) in values.iter().enumerate() {
            self.raw_set_element(array, position, value);
        }
        array
    }

    pub fn new_byte_array(&mut self, bytes: &[u8]) -> Ref {
        let array = self.allocate_array(self.basic_class(BasicType::Byte), bytes.len());
        self.raw_bytes_mut(array).copy_from_slice(bytes);
        array
    }

    #[inline]
    pub fn array_length(&self, array: Ref) -> usize {
        self.state.heap.word(array, header::LENGTH) as usize
    }

    /// `T` must be the type of the elements.
    #[inline]
    pub fn raw_element<T: Value>(&self, array: Ref, position: usize) -> T {
        assert!(position < self.array_length(array));
        T::from_register(self.raw_read_at(array, element_offset(position, T::TYPE), T::TYPE))
    }

    #[inline]
    pub fn raw_set_element<T: Value>(&mut self, array: Ref, position: usize, value: T) {
        assert!(position < self.array_length(array));
        self.raw_write_at(array, element_offset(position, T::TYPE), T::TYPE, value.to_register());
    }

    pub fn raw_elements<T: Value>(&self, array: Ref) -> Vec<T> {
        (0..self.array_length(array)).map(|position| self.raw_element(array, position)).collect()
    }

    /// The elements of an array of a primitive type, little-endian.
    pub fn raw_bytes(&self, array: Ref) -> &[u8] {
        let bytes =
            bytemuck::cast_slice(&self.state.heap.content(array)[header::ELEMENTS as usize..]);
        &bytes[..self.byte_length(array)]
    }

    pub fn raw_bytes_mut(&mut self, array: Ref) -> &mut [u8] {
        let length = self.byte_length(array);
        let words = &mut self.state.heap.content_mut(array)[header::ELEMENTS as usize..];
        &mut bytemuck::cast_slice_mut(words)[..length]
    }

    /// Copies between arrays whose elements have the same size, which may be one array.
    pub fn raw_copy_elements(&mut self, from: (Ref, usize), to: (Ref, usize), count: usize) {
        assert!(from.1 + count <= self.array_length(from.0));
        assert!(to.1 + count <= self.array_length(to.0));
        let element = self.element_type(to.0);
        if element == BasicType::Reference && self.state.heap.is_shared(to.0) {
            for position in from.1..from.1 + count {
                self.state.heap.publish(to.0, self.raw_element(from.0, position));
            }
        }
        self.state.heap.content_mut(to.0);
        let byte = |(array, position)| {
            self.state.heap.slot(array).start as usize * 4 + element_offset(position, element)
        };
        let (source, destination) = (byte(from), byte(to));
        bytemuck::cast_slice_mut::<u32, u8>(self.state.heap.arena_mut())
            .copy_within(source..source + count * element.size(), destination);
    }

    pub fn element_type(&self, array: Ref) -> BasicType {
        self.class_of(array).component.expect("an array").basic_type
    }

    /// The register of the value at a byte offset in an array.
    #[inline]
    pub fn raw_read_at(&self, array: Ref, offset: usize, basic_type: BasicType) -> u64 {
        let bytes: &[u8] = bytemuck::cast_slice(self.state.heap.content(array));
        let mut value = [0; 8];
        value[..basic_type.size()].copy_from_slice(&bytes[offset..][..basic_type.size()]);
        widen(basic_type, u64::from_le_bytes(value))
    }

    #[inline]
    pub(crate) fn raw_write_at(&mut self, array: Ref, offset: usize, of: BasicType, register: u64) {
        if of == BasicType::Reference {
            self.state.heap.publish(array, Ref::from_register(register));
        }
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(self.state.heap.content_mut(array));
        bytes[offset..][..of.size()].copy_from_slice(&register.to_le_bytes()[..of.size()]);
    }

    pub(crate) fn allocate_array(&mut self, component: ClassRef, length: usize) -> Ref {
        let words = header::array_words(length, component.basic_type.size());
        self.note_array_of(words);
        let array = self.state.heap.allocate(self.program.array_of(component).id, words);
        self.state.heap.content_mut(array)[header::LENGTH as usize] = length as u32;
        array
    }

    /// For an array that is about to be made.
    pub(crate) fn note_array_of(&mut self, words: u32) {
        if words >= LARGE_ARRAY_WORDS {
            self.cut_ticks_short();
        }
    }

    pub fn heap_limit_reason() -> String {
        format!("the program's heap outgrew {} GB", Self::MAX_HEAP_BYTES >> 30)
    }

    fn byte_length(&self, array: Ref) -> usize {
        let element = self.element_type(array);
        assert_ne!(element, BasicType::Reference);
        self.array_length(array) * element.size()
    }
}

#[inline]
pub fn element_offset(position: usize, element: BasicType) -> usize {
    header::ELEMENTS as usize * 4 + position * element.size()
}
