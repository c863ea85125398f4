//! The types of the locals and the stack before an instruction. A long or a double takes two slots.

use super::types::{Name, Type};
use crate::access;
use crate::class_file::{ClassFile, Member};
use crate::descriptor::{self, BasicType};
use crate::error::{FormatError, unverifiable};

#[derive(Clone)]
pub(super) struct Frame {
    locals: Vec<Type>,
    stack: Vec<Type>,
    /// Whether this is a constructor that may not have called another yet.
    pub owes_construction: bool,
}

impl Frame {
    pub fn at_entry(class: &ClassFile, method: &Member, max_locals: u16) -> Self {
        let owes_construction = method.name == "<init>" && class.super_name.is_some();
        let mut frame = Self { locals: Vec::new(), stack: Vec::new(), owes_construction };
        if method.access & access::STATIC == 0 {
            let own = Type::Of(Name::plain(class.name));
            frame.push(if owes_construction { Type::NewThis } else { own });
        }
        descriptor::parameters(method.descriptor).for_each(|it| frame.push_described(it));
        std::mem::swap(&mut frame.locals, &mut frame.stack);
        frame.locals.resize(max_locals.into(), Type::Other);
        frame
    }

    /// What a handler starts with.
    pub fn catching(&self, caught: Type) -> Self {
        Self { locals: self.locals.clone(), stack: vec![caught], ..*self }
    }

    /// The cost of a comparison with it.
    pub fn size(&self) -> usize {
        let size = |slot: &Type| slot.names().map_or(1, |names| names.len().max(1));
        1 + self.locals.iter().chain(&self.stack).map(size).sum::<usize>()
    }

    /// Makes it hold for `other` too. Says whether that has changed it.
    pub fn widen(&mut self, other: &Self) -> Result<bool, FormatError> {
        if self.stack.len() != other.stack.len() {
            return Err(unverifiable!("paths meet with different stacks"));
        }
        let mut has_changed = other.owes_construction && !self.owes_construction;
        self.owes_construction |= other.owes_construction;
        for (known, added) in self.slots().zip(other.locals.iter().chain(&other.stack)) {
            if known != added {
                let either = known.or(added);
                has_changed |= either != *known;
                *known = either;
            }
        }
        Ok(has_changed)
    }

    pub fn replace(&mut self, old: &Type, new: &Type) {
        self.slots().filter(|slot| *slot == old).for_each(|slot| *slot = new.clone());
    }

    pub fn local(&mut self, slot: usize) -> Result<&mut Type, FormatError> {
        self.locals.get_mut(slot).ok_or_else(|| unverifiable!("there is no local {slot}"))
    }

    pub fn push(&mut self, value: Type) {
        self.stack.push(value);
    }

    pub fn push_numbers(&mut self, slots: usize) {
        self.stack.resize(self.stack.len() + slots, Type::Other);
    }

    /// Pushes a value of a field or return descriptor.
    pub fn push_described(&mut self, text: &'static str) {
        match Type::of_descriptor(text) {
            Type::Other => self.push_numbers(BasicType::of(text).slots().into()),
            reference => self.push(reference),
        }
    }

    pub fn pop(&mut self) -> Result<Type, FormatError> {
        self.stack.pop().ok_or_else(too_few_values)
    }

    pub fn discard(&mut self, slots: usize) -> Result<(), FormatError> {
        self.stack.truncate(self.below(slots)?);
        Ok(())
    }

    /// Copies the top `slots` to below the `under` slots beneath them.
    pub fn duplicate(&mut self, slots: usize, under: usize) -> Result<(), FormatError> {
        let (copied, destination) = (self.below(slots)?, self.below(slots + under)?);
        self.stack.extend_from_within(copied..);
        self.stack[destination..].rotate_right(slots);
        Ok(())
    }

    fn below(&self, slots: usize) -> Result<usize, FormatError> {
        self.stack.len().checked_sub(slots).ok_or_else(too_few_values)
    }

    fn slots(&mut self) -> impl Iterator<Item = &mut Type> {
        self.locals.iter_mut().chain(&mut self.stack)
    }
}

fn too_few_values() -> FormatError {
    unverifiable!("the stack has too few values")
}
