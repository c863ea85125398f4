//! Finds a class by name through a loader.

use classfile::descriptor::BasicType;

use crate::{ClassRef, LoaderId, MethodRef, Outcome, Ref, Shortcut, Trap, Value, Vm};

/// JVMS 4.3.2.
const MAX_DIMENSIONS: usize = 255;

/// No class is defined in a built-in loader during the search, so it does not matter when a thread
/// asks such a loader for one.
pub(super) const NO_LATE_CLASSES: Shortcut = Shortcut::always("no-late-classes");

impl Vm {
    /// A class of the JDK or a support class, or an array of one, by its internal name.
    pub fn jdk_class(&self, name: &str) -> Outcome<ClassRef> {
        let found = match split_array(name) {
            Some((dimensions, Element::Named(element))) => {
                self.program.find_system(element)?.map(|class| self.array_with(class, dimensions))
            }
            Some((dimensions, Element::Primitive(element))) => {
                Some(self.array_with(self.basic_class(element), dimensions))
            }
            None => None,
        };
        found.ok_or_else(|| Trap::unsupported(format!("a JDK without the class {name}")))
    }

    /// A method that a class of the JDK or a support class declares or inherits.
    pub fn jdk_method(&self, class: &str, name: &str, descriptor: &str) -> Outcome<MethodRef> {
        self.jdk_class(class)?.find_method(name, descriptor).ok_or_else(|| {
            Trap::unsupported(format!("a JDK without the method {class}.{name}{descriptor}"))
        })
    }

    /// The class of a primitive type, or `Object`.
    #[inline]
    pub fn basic_class(&self, basic_type: BasicType) -> ClassRef {
        let core = self.program.core();
        core.primitives[basic_type as usize].unwrap_or(core.object)
    }

    pub fn array_of(&self, component: ClassRef) -> ClassRef {
        self.program.array_of(component)
    }

    /// The class or array class that a loader (null for the boot loader) is known to have by this
    /// internal name. It runs no Java code. A built-in loader has all that it could load. Other
    /// threads may run first, if they could define the class there.
    pub fn find_loaded_class(&mut self, loader: Ref, name: &str) -> Outcome<Option<ClassRef>> {
        let (dimensions, element) = match split_array(name) {
            Some((dimensions, Element::Named(element))) => (dimensions, element),
            Some((dimensions, Element::Primitive(element))) => {
                return Ok(Some(self.array_with(self.basic_class(element), dimensions)));
            }
            None => return Ok(None),
        };
        let id = self.loader_id(loader);
        let mut found = if id.is_built_in() { self.program.find(id, element)? } else { None };
        if found.is_none() {
            if id.is_built_in() && self.is_searching() && !self.assumes(NO_LATE_CLASSES) {
                self.visible_step()?;
            }
            let mirror = self.table_get(&loaded_key(id, element));
            found = (!mirror.is_null()).then(|| self.mirrored_class(mirror));
        }
        Ok(found.map(|class| self.array_with(class, dimensions)))
    }

    /// Notes that a loader has given this class, which is not an array, for its name.
    pub fn record_loaded_class(&mut self, loader: Ref, class: ClassRef) {
        let (key, mirror) = (loaded_key(self.loader_id(loader), class.name), self.mirror(class));
        self.table_put(&key, mirror);
    }

    /// The class that an internal name or array descriptor means in `context`. It may call the
    /// context's loader, and throws `NoClassDefFoundError` if there is none.
    pub fn load_class(&mut self, context: ClassRef, name: &str) -> Outcome<ClassRef> {
        let missing = || Trap::raise("java/lang/NoClassDefFoundError", name);
        let (dimensions, element) = match split_array(name).ok_or_else(missing)? {
            (_, Element::Primitive(_)) => return self.jdk_class(name),
            (dimensions, Element::Named(element)) => (dimensions, element),
        };
        let host = match context.origin {
            crate::Origin::Generated { host, .. } => host,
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
        Ok(self.array_with(class, dimensions))
    }

    /// The class of a field or return descriptor in `context`.
    pub fn load_type(&mut self, context: ClassRef, descriptor: &str) -> Outcome<ClassRef> {
        match (BasicType::of(descriptor), descriptor.strip_prefix('L')) {
            (_, Some(named)) => self.load_class(context, named.trim_end_matches(';')),
            (BasicType::Reference, None) => self.load_class(context, descriptor),
            (primitive, None) => Ok(self.basic_class(primitive)),
        }
    }

    /// The loader object of a class, or null for the boot loader.
    pub fn loader_of(&mut self, class: ClassRef) -> Ref {
        let mirror = self.mirror(class);
        self.get(mirror, "classLoader")
    }

    /// Numbers a loader of the program's own when it is first seen.
    pub fn loader_id(&mut self, loader: Ref) -> LoaderId {
        if loader.is_null() {
            return LoaderId::BOOT;
        }
        let built_in = match self.class_of(loader).name {
            "jdk/internal/loader/ClassLoaders$PlatformClassLoader" => Some(LoaderId::PLATFORM),
            "jdk/internal/loader/ClassLoaders$AppClassLoader" => Some(LoaderId::APPLICATION),
            _ => None,
        };
        built_in.unwrap_or_else(|| {
            let known = self.table_get("loaders");
            let mut loaders = if known.is_null() { Vec::new() } else { self.elements(known) };
            let position = loaders.iter().position(|&other| other == loader).unwrap_or_else(|| {
                loaders.push(loader);
                let grown = self.new_array_from::<Ref>(&loaders);
                self.table_put("loaders", grown);
                loaders.len() - 1
            });
            LoaderId(LoaderId::APPLICATION.0 + 1 + position as u32)
        })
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

    /// A method of the support class `Upcalls`.
    pub(crate) fn upcall(&self, name: &str) -> MethodRef {
        let found = self.program.core().upcalls.methods().iter().find(|it| it.name == name);
        found.unwrap_or_else(|| panic!("the library lacks the upcall {name}"))
    }

    fn array_with(&self, element: ClassRef, dimensions: usize) -> ClassRef {
        (0..dimensions).fold(element, |component, _| self.array_of(component))
    }
}

pub(super) fn loaded_key(loader: LoaderId, name: &str) -> String {
    format!("class {} {name}", loader.0)
}

enum Element<'a> {
    Named(&'a str),
    Primitive(BasicType),
}

/// The dimensions and innermost element of a class name, if it is well formed.
fn split_array(name: &str) -> Option<(usize, Element<'_>)> {
    let element = name.trim_start_matches('[');
    let dimensions = name.len() - element.len();
    let named = match element {
        _ if dimensions == 0 => name,
        _ if dimensions > MAX_DIMENSIONS => return None,
        "Z" | "B" | "C" | "S" | "I" | "J" | "F" | "D" => {
            return Some((dimensions, Element::Primitive(BasicType::of(element))));
        }
        _ => element.strip_prefix('L')?.strip_suffix(';')?,
    };
    let is_valid = !named.contains(['.', ';', '[']) && !named.split('/').any(str::is_empty);
    is_valid.then_some((dimensions, Element::Named(named)))
}
