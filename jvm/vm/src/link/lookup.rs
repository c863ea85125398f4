//! Finds a class by name through a loader.

use classfile::descriptor::BasicType;

use crate::class::{ClassRef, LoaderId, Origin};
use crate::context::Context;
use crate::runtime::Operation;
use crate::trap::{Outcome, Trap};
use crate::value::{Ref, Value};
use crate::vm::{Element, array_with, split_array};

impl Context<'_> {
    /// The class or array class that a loader (null for the boot loader) is known to have by this
    /// internal name. It runs no Java code. A built-in loader has all that it could load. Other
    /// threads may run first, if they could define the class there.
    pub fn find_loaded_class(&mut self, loader: Ref, name: &str) -> Outcome<Option<ClassRef>> {
        let (dimensions, element) = match split_array(name) {
            Some((dimensions, Element::Named(element))) => (dimensions, element),
            Some((dimensions, Element::Primitive(element))) => {
                return Ok(Some(array_with(self.program, self.basic_class(element), dimensions)));
            }
            None => return Ok(None),
        };
        let id = self.loader_id(loader);
        let mut found = if id.is_built_in() { self.program.find(id, element)? } else { None };
        if found.is_none() {
            if id.is_built_in() {
                self.synchronize(Operation::LookUpClass)?;
            }
            let mirror = self.table_get(&loaded_key(id, element));
            found = (!mirror.is_null()).then(|| self.mirrored_class(mirror));
        }
        Ok(found.map(|class| array_with(self.program, class, dimensions)))
    }

    /// Notes that a loader has given this class, which is not an array, for its name.
    pub fn record_loaded_class(&mut self, loader: Ref, class: ClassRef) {
        let (key, mirror) = (loaded_key(self.loader_id(loader), class.name), self.mirror(class));
        self.table_put(&key, mirror);
    }

    /// The class that an internal name or array descriptor means in `context`. It may call the
    /// context's loader, and throws `NoClassDefFoundError` if there is none.
    pub fn load_class(&mut self, context: ClassRef, name: &str) -> Outcome<ClassRef> {
        let context = context.identity();
        let missing = || Trap::raise("java/lang/NoClassDefFoundError", name);
        let (dimensions, element) = match split_array(name).ok_or_else(missing)? {
            (_, Element::Primitive(_)) => return self.jdk_class(name),
            (dimensions, Element::Named(element)) => (dimensions, element),
        };
        let host = match context.origin {
            Origin::Generated { host, .. } => host,
            _ => context,
        };
        let known = [context, host].into_iter().find(|class| class.name == element);
        // Only the JDK may define these, so no loader needs to be asked.
        let is_reserved =
            element.starts_with("java/") || element.starts_with("jdk/internal/heddle/");
        let known = match known {
            None if is_reserved || context.is_system => self.program.find_system(element)?,
            known => known,
        };
        let class = match known {
            Some(class) => class,
            None => {
                let loader = self.loader_of(context);
                self.load_class_through(loader, element)?
            }
        };
        Ok(array_with(self.program, class, dimensions))
    }

    /// The class of a field or return descriptor in `context`.
    pub fn load_type(&mut self, context: ClassRef, descriptor: &str) -> Outcome<ClassRef> {
        match (BasicType::of(descriptor), descriptor.strip_prefix('L')) {
            (_, Some(named)) => self.load_class(context, named.trim_end_matches(';')),
            (BasicType::Reference, None) => self.load_class(context, descriptor),
            (primitive, None) => Ok(self.basic_class(primitive)),
        }
    }

    /// `name` is not that of an array.
    pub(super) fn load_class_through(&mut self, loader: Ref, name: &str) -> Outcome<ClassRef> {
        if let Some(class) = self.find_loaded_class(loader, name)? {
            return Ok(class);
        }
        let arguments = [loader, self.new_string(name)].map(Value::to_register);
        let is_built_in = self.loader_id(loader).is_built_in();
        let upcall = self.upcall(if is_built_in { "throwMissingClass" } else { "loadClass" });
        Err(Trap::call_and_retry(upcall, &arguments))
    }
}

pub(super) fn loaded_key(loader: LoaderId, name: &str) -> String {
    format!("class {} {name}", loader.0)
}
