//! The ops that name a class or a constant, where the dispatch loop cannot finish them itself.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, Release};

use classfile::{Constant, access};

use crate::class::{ClassRef, LoaderId};
use crate::context::Context;
use crate::trap::{Outcome, Trap};
use crate::value::{Ref, Value};

impl Context<'_> {
    /// The cache holds a string or a mirror.
    #[inline(never)]
    pub(super) fn load_constant(&mut self, index: u16, cache: &AtomicU32) -> Outcome<u64> {
        let owner = self.running_class();
        let (constant, is_settled) = match owner.constant(index)? {
            Constant::String(text) => (self.literal_utf16(&text.to_utf16()), true),
            Constant::Class(_) => {
                let class = self.resolve_class(owner, index)?;
                // Such a mirror is completed by the execution that asks for it.
                let is_derived = class.defined_class().is_some_and(|defined| defined != class);
                (self.mirror(class), self.is_settled(owner, index) && !is_derived)
            }
            _ => return (self.library.load_constant)(self, owner, index),
        };
        if is_settled {
            cache.store(constant.0, Relaxed);
        }
        Ok(constant.to_register())
    }

    /// The cache holds one more than the class's id.
    #[inline(never)]
    pub(super) fn instantiate(&mut self, index: u16, cache: &AtomicU32) -> Outcome<Ref> {
        let class = self.named_class(index)?;
        if class.access & (access::ABSTRACT | access::INTERFACE) != 0 {
            return Err(Trap::raise("java/lang/InstantiationError", class.java_name()));
        }
        if class.has_finalizer() {
            let object = self.new_object(class)?;
            return (self.library.register_finalizer)(self, object).map(|()| object);
        }
        if cache.load(Relaxed) == 0 && self.is_settled(self.running_class(), index) {
            cache.store(class.id + 1, Release);
        }
        self.new_object(class)
    }

    /// For an object that is not null. The cache holds the last answer, as [`type_test_entry`].
    #[inline(never)]
    pub(super) fn test_type(
        &mut self,
        object: Ref,
        index: u16,
        cache: &AtomicU32,
    ) -> Outcome<bool> {
        let (class, wanted) = (self.class_of(object), self.named_class(index)?);
        let answer = class.is_subtype_of(wanted);
        if self.may_fill_cache(cache.load(Relaxed) != 0, self.running_class(), index) {
            cache.store(type_test_entry(class.id, answer), Relaxed);
        }
        Ok(answer)
    }

    #[inline(never)]
    pub(super) fn check_cast(&mut self, object: Ref, index: u16, cache: &AtomicU32) -> Outcome<()> {
        if self.test_type(object, index, cache)? {
            return Ok(());
        }
        let (from, to) = (self.class_of(object), self.named_class(index)?);
        let (names, homes) =
            ([from.java_name(), to.java_name()], [from, to].map(|it| self.home(it)));
        let [from, to] = names;
        let homes = match homes {
            [first, second] if first == second => format!("{from} and {to} are in {first}"),
            [first, second] => format!("{from} is in {first}; {to} is in {second}"),
        };
        let message = format!("class {from} cannot be cast to class {to} ({homes})");
        Err(Trap::raise("java/lang/ClassCastException", message))
    }

    #[inline]
    pub(super) fn named_class(&mut self, index: u16) -> Outcome<ClassRef> {
        self.resolve_class(self.running_class(), index)
    }

    #[inline]
    pub(super) fn running_class(&self) -> ClassRef {
        self.running.stack.top().body.method.source
    }

    /// The module and loader of a class, in HotSpot's words.
    fn home(&mut self, class: ClassRef) -> String {
        let mirror = self.mirror(class);
        let module = self.raw_get::<Ref>(mirror, "module");
        let name = if module.is_null() { Ref::NULL } else { self.raw_get(module, "name") };
        let module = match name {
            Ref::NULL => "unnamed module".to_owned(),
            name => format!("module {}", self.text(name)),
        };
        let loader = match class.loader {
            LoaderId::BOOT => "'bootstrap'".to_owned(),
            _ => self.text(self.raw_get(self.raw_get(mirror, "classLoader"), "nameAndId")),
        };
        format!("{module} of loader {loader}")
    }
}

#[inline(always)]
pub(super) fn type_test_entry(class_id: u32, answer: bool) -> u32 {
    (class_id + 1) << 1 | u32::from(answer)
}
