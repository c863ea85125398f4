//! Field and array accesses that the dispatch loop cannot finish itself: they are not linked yet,
//! throw, or touch an object that the runtime watches.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use classfile::descriptor::BasicType;

use super::cache::StaticCache;
use crate::access::Variable;
use crate::class::{FieldRef, Location};
use crate::context::Context;
use crate::memory::{Mode, Order};
use crate::trap::{Outcome, Trap};
use crate::value::{Ref, Value};

impl Context<'_> {
    /// The cache holds the field's word in its low half, and its location in the high one.
    #[inline(never)]
    pub(super) fn get_field(&mut self, object: Ref, index: u16, cache: &AtomicU64) -> Outcome<u64> {
        let field = self.instance_field_at(index, cache, Mode::Read)?;
        self.read(object.non_null()?, field)
    }

    #[inline(never)]
    pub(super) fn put_field(
        &mut self,
        object: Ref,
        index: u16,
        cache: &AtomicU64,
        value: u64,
    ) -> Outcome<()> {
        let field = self.instance_field_at(index, cache, Mode::Write)?;
        self.write(object.non_null()?, field, value)
    }

    #[inline(never)]
    pub(super) fn get_static_field(&mut self, index: u16, cache: StaticCache) -> Outcome<u64> {
        let (mirror, field) = self.static_field_at(index, cache, Mode::Read)?;
        self.read(mirror, field)
    }

    #[inline(never)]
    pub(super) fn put_static_field(
        &mut self,
        index: u16,
        cache: StaticCache,
        value: u64,
    ) -> Outcome<()> {
        let (mirror, field) = self.static_field_at(index, cache, Mode::Write)?;
        self.write(mirror, field, value)
    }

    #[inline(never)]
    pub(super) fn load_element(
        &mut self,
        array: Ref,
        position: i32,
        of: BasicType,
    ) -> Outcome<u64> {
        self.load(self.checked_element(array, position, of)?, Order::Plain)
    }

    #[inline(never)]
    pub(super) fn store_element(
        &mut self,
        array: Ref,
        position: i32,
        of: BasicType,
        value: u64,
    ) -> Outcome<()> {
        let element = self.checked_element(array, position, of)?;
        let mut held = self.announce_store(element, Order::Plain, value)?;
        let component = self.class_of(array).component.expect("it was checked to be an array");
        let object = Ref::from_register(value);
        if of == BasicType::Reference && !object.is_null() && !self.is_instance(object, component) {
            let class = self.class_of(object).java_name();
            return Err(Trap::raise("java/lang/ArrayStoreException", class));
        }
        if component.basic_type == BasicType::Boolean {
            held &= 1;
        }
        element.raw_write(self.vm, held);
        Ok(())
    }

    #[inline]
    fn checked_element(&self, array: Ref, at: i32, of: BasicType) -> Outcome<Variable> {
        let class = self.class_of(array.non_null()?);
        let is_reference = |basic_type| basic_type == BasicType::Reference;
        let fits = |it: BasicType| it.size() == of.size() && is_reference(it) == is_reference(of);
        if !class.component.is_some_and(|component| fits(component.basic_type)) {
            let problem = format!("a {class:?} is used as an array of {}", of.keyword());
            return Err(self.running.stack.top().body.method.class.malformed(&problem));
        }
        let length = self.array_length(array);
        if at as u32 as usize >= length {
            let message = format!("Index {at} out of bounds for length {length}");
            return Err(Trap::raise("java/lang/ArrayIndexOutOfBoundsException", message));
        }
        Ok(Variable::element(array, at as usize, of))
    }

    #[inline]
    fn instance_field_at(
        &mut self,
        index: u16,
        cache: &AtomicU64,
        mode: Mode,
    ) -> Outcome<FieldRef> {
        let cached = cache.load(Relaxed);
        if cached != 0
            && let Some(&Location::Field(field)) =
                self.program.locations.get((cached >> 32) as usize)
        {
            return Ok(field);
        }
        let (field, is_settled) = self.link_field(index, false, mode)?;
        if is_settled {
            cache.store(u64::from(field.location) << 32 | u64::from(field.word), Relaxed);
        }
        Ok(field)
    }

    #[inline]
    fn static_field_at(
        &mut self,
        index: u16,
        cache: StaticCache,
        mode: Mode,
    ) -> Outcome<(Ref, FieldRef)> {
        let field = match cache.get() {
            Some(field) => field,
            None => {
                let (field, is_settled) = self.link_field(index, true, mode)?;
                if is_settled {
                    cache.set(field);
                }
                field
            }
        };
        self.initialize(field.class)?;
        Ok((self.vm.adopt(self.vm.program.mirror(field.class)), field))
    }

    #[cold]
    fn link_field(&mut self, index: u16, is_static: bool, mode: Mode) -> Outcome<(FieldRef, bool)> {
        let referrer = self.running_class();
        let field = self.resolve_field(referrer, index)?;
        if field.is_static() != is_static {
            let expected = if is_static { "static" } else { "non-static" };
            let message = format!("Expected {expected} field {field:?}");
            return Err(Trap::raise("java/lang/IncompatibleClassChangeError", message));
        }
        let is_foreign = field.class != referrer.identity() && !referrer.is_trusted();
        if mode == Mode::Write && field.is_final() && is_foreign {
            let kind = if is_static { "static" } else { "non-static" };
            let message = format!(
                "Update to {kind} final field {field:?} attempted from a different class \
                 ({referrer:?}) than the field's declaring class"
            );
            return Err(Trap::raise("java/lang/IllegalAccessError", message));
        }
        Ok((field, self.is_settled(referrer, index)))
    }
}
