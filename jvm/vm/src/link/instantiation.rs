//! Makes the objects and arrays that the program asks for, with the errors that the JVMS demands.

use crate::class::ClassRef;
use crate::context::Context;
use crate::trap::{Outcome, Trap};
use crate::value::Ref;
use crate::vm::Vm;

impl Context<'_> {
    /// Initialises a class, and makes an instance on which no constructor has run.
    pub fn new_object(&mut self, class: ClassRef) -> Outcome<Ref> {
        self.initialize(class)?;
        Ok(self.allocate(class))
    }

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
        if bytes > Vm::MAX_HEAP_BYTES {
            return Err(Trap::raise("java/lang/OutOfMemoryError", "Java heap space"));
        }
        if self.state.heap.used_words() * 4 + bytes > 3 * Vm::MAX_HEAP_BYTES {
            return Err(Trap::limit(Vm::heap_limit_reason()));
        }
        self.runtime.allocate(self.vm, bytes / 4)?;
        Ok(self.allocate_array(component, length))
    }

    /// Arrays within arrays. `class` is that of the outermost.
    pub fn new_multi_array(&mut self, class: ClassRef, lengths: &[i32]) -> Outcome<Ref> {
        if let Some(negative) = lengths.iter().find(|&&length| length < 0) {
            return Err(Trap::raise("java/lang/NegativeArraySizeException", negative.to_string()));
        }
        let (Some(component), [length, inner @ ..]) = (class.component, lengths) else {
            return Err(Trap::raise_plain("java/lang/IllegalArgumentException"));
        };
        if !inner.is_empty() && innermost_bytes(class, lengths) > Vm::MAX_HEAP_BYTES {
            return Err(Trap::raise("java/lang/OutOfMemoryError", "Java heap space"));
        }
        let array = self.new_array(component, *length)?;
        if !inner.is_empty() {
            for position in 0..*length as usize {
                let element = self.new_multi_array(component, inner)?;
                self.raw_set_element(array, position, element);
            }
        }
        Ok(array)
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
