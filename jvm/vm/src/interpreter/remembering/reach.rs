//! Lets a native be part of a stretch, by saying beforehand all that it depends on and changes.

use std::ops::{Deref, Range};

use super::inputs::{Condition, Test};
use super::log::Log;
use crate::class::{ClassRef, FieldRef};
use crate::context::Context;
use crate::header;
use crate::heap::References;
use crate::value::Ref;
use crate::vm::element_offset;

/// A native that goes through more words is faster than a note of each.
const MAX_WORDS: usize = 1 << 18;

/// Given a native's arguments, it names what the call will touch. It gives `None` unless the call
/// depends on nothing else, and tells the runtime nothing new when it is made again.
///
/// The arguments need no mention, nor the class, the length and the sharing of an object that they
/// or a read lead to, nor the method of the top frame. The call may allocate, throw, run its own
/// bytecode or make a tail call.
pub type Reach = Box<dyn Fn(&mut Touches, &[u64]) -> Option<()> + Send + Sync>;

/// It also gives a look at the VM. Its methods refuse null.
pub struct Touches<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(super) log: &'a mut Log,
}

impl Touches<'_> {
    /// For an object whose accesses the native announces, which the runtime must not hear of.
    pub fn unshared(&self, object: Ref) -> Option<Ref> {
        (!self.state.heap.is_shared(object)).then_some(object)
    }

    /// Relies on something that is no part of the state. The test is made again before each skip.
    pub fn rely_on(&mut self, test: fn(&Context) -> bool) -> Option<()> {
        test(self.cx).then(|| self.log.require(Condition::Holds(Test(test))))
    }

    /// For a read of the elements of an array that the native announces.
    pub fn unwatched(&mut self, array: Ref) -> Option<()> {
        let (slot, class) = (self.state.heap.slot(array), self.class(array)?);
        self.log.unwatched(self.cx, slot, || class.elements, crate::memory::Mode::Read)
    }

    pub fn class(&self, object: Ref) -> Option<ClassRef> {
        (!object.is_null()).then(|| self.class_of(object))
    }

    /// Reads all fields or elements.
    pub fn read(&mut self, object: Ref) -> Option<()> {
        let first = if self.class(object)?.is_array() { header::ELEMENTS } else { header::FIELDS };
        self.read_words(object, first as usize..self.state.heap.slot(object).size as usize)
    }

    pub fn read_field(&mut self, object: Ref, field: FieldRef) -> Option<()> {
        let start = field.word as usize * 4;
        self.read_bytes(object, start..start + field.basic_type.size())
    }

    /// Reads a string and its text.
    pub fn read_string(&mut self, string: Ref) -> Option<()> {
        self.read(string)?;
        self.read(Ref(self.state.heap.word(string, self.program.core().string_value.word)))
    }

    /// Asks which class a mirror stands for.
    pub fn read_class(&mut self, mirror: Ref) -> Option<()> {
        let word = header::MIRRORED_CLASS as usize;
        self.read_words(mirror, word..word + 1)
    }

    /// The bytes of some elements, if they are within the array.
    pub fn elements(&self, array: Ref, start: i32, count: i32) -> Option<Range<usize>> {
        let element = self.class(array)?.component?.basic_type;
        let (start, count) = (usize::try_from(start).ok()?, usize::try_from(count).ok()?);
        (start + count <= self.array_length(array))
            .then(|| element_offset(start, element)..element_offset(start + count, element))
    }

    pub fn read_bytes(&mut self, object: Ref, bytes: Range<usize>) -> Option<()> {
        self.read_words(object, bytes.start / 4..bytes.end.div_ceil(4))
    }

    /// Writes all of these bytes of an object that is not shared, unless they have been read too.
    /// The reads must come first.
    pub fn write_bytes(&mut self, object: Ref, bytes: Range<usize>) -> Option<()> {
        self.unshared(object)?;
        for edge in [bytes.start, bytes.end].into_iter().filter(|it| it % 4 != 0) {
            self.read_words(object, edge / 4..edge / 4 + 1)?;
        }
        let heap = &self.cx.state.heap;
        self.old_words(object, bytes.start / 4..bytes.end.div_ceil(4))?
            .try_for_each(|(word, is_reference)| self.log.write(heap, object, word, is_reference))
    }

    /// Initialises a class, which must be done already.
    pub fn initialize(&mut self, class: ClassRef) -> Option<()> {
        if class.needs_initialization {
            self.log.ready(self.cx, *class.mirror.get()?)
        } else {
            Some(())
        }
    }

    /// Asks for [`crate::Vm::mirror`].
    pub fn mirror(&mut self, class: ClassRef) -> Option<()> {
        // The mirror of an array of such a class is completed by the execution that asks for it.
        class.defined_class().is_none_or(|it| it == class).then_some(())?;
        self.log.constant(&self.cx.state.heap, *class.mirror.get()?)
    }

    /// Asks for [`crate::Vm::sole_instance`].
    pub fn sole_instance(&mut self, class: ClassRef) -> Option<()> {
        self.log.constant(&self.cx.state.heap, *class.sole_instance.get()?)
    }

    fn read_words(&mut self, object: Ref, words: Range<usize>) -> Option<()> {
        let heap = &self.cx.state.heap;
        self.old_words(object, words)?
            .try_for_each(|(word, is_reference)| self.log.read(heap, object, word, is_reference))
    }

    /// Each with whether it is a reference. A new object has none.
    fn old_words(
        &self,
        object: Ref,
        words: Range<usize>,
    ) -> Option<impl Iterator<Item = (u32, bool)> + use<>> {
        let slot = self.state.heap.slot(object);
        (!object.is_null() && words.end <= slot.size as usize).then_some(())?;
        let words = if self.log.is_fresh(slot) { 0..0 } else { words };
        (words.len() <= MAX_WORDS).then_some(())?;
        let references = self.state.heap.references(object);
        Some((words.start as u32..words.end as u32).map(move |word| {
            let is_reference = match &references {
                References::Fields(fields, statics) => {
                    fields.contains(&word) || statics.contains(&word)
                }
                References::Elements(elements) => elements.contains(&word),
            };
            (word, is_reference)
        }))
    }
}

impl<'a> Deref for Touches<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        self.cx
    }
}
