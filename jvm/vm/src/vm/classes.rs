//! Finds the classes that need no loader to be asked.

use classfile::descriptor::BasicType;

use super::Vm;
use crate::class::{ClassRef, LoaderId, MethodRef};
use crate::header;
use crate::header::Initialization;
use crate::program::Program;
use crate::trap::{Outcome, Trap};
use crate::value::Ref;

/// JVMS 4.3.2.
const MAX_DIMENSIONS: usize = 255;

impl Vm {
    /// A class of the JDK or a support class, or an array of one, by its internal name.
    pub fn jdk_class(&self, name: &str) -> Outcome<ClassRef> {
        let found = match split_array(name) {
            Some((dimensions, Element::Named(element))) => self
                .program
                .find_system(element)?
                .map(|class| array_with(self.program, class, dimensions)),
            Some((dimensions, Element::Primitive(element))) => {
                Some(array_with(self.program, self.basic_class(element), dimensions))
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

    /// The loader object of a class, or null for the boot loader.
    pub fn loader_of(&mut self, class: ClassRef) -> Ref {
        let mirror = self.mirror(class);
        self.raw_get(mirror, "classLoader")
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
            let mut loaders = if known.is_null() { Vec::new() } else { self.raw_elements(known) };
            let position = loaders.iter().position(|&other| other == loader).unwrap_or_else(|| {
                loaders.push(loader);
                let grown = self.new_array_from::<Ref>(&loaders);
                self.table_put("loaders", grown);
                loaders.len() - 1
            });
            LoaderId(LoaderId::APPLICATION.0 + 1 + position as u32)
        })
    }

    /// A method of the support class `Upcalls`.
    pub fn upcall(&self, name: &str) -> MethodRef {
        let found = self.program.core().upcalls.methods().iter().find(|it| it.name == name);
        found.unwrap_or_else(|| panic!("the library lacks the upcall {name}"))
    }

    pub fn is_initialized(&self, class: ClassRef) -> bool {
        let progress = |&mirror: &Ref| {
            let heap = &self.state.heap;
            heap.has(mirror)
                .then(|| Initialization::from_word(heap.word(mirror, header::INITIALIZATION)))
        };
        let progress = class.mirror.get().and_then(progress);
        !class.needs_initialization
            || matches!(progress, Some(Initialization::Done | Initialization::Followed))
    }

    /// Whether a class is initialised, and the runtime need not hear of its use.
    #[inline(always)]
    pub(crate) fn is_free_to_use(&self, class: ClassRef) -> bool {
        !class.needs_initialization || class.mirror.get().is_some_and(|&it| self.is_ready(it))
    }

    /// The same by a mirror, which this heap may lack.
    #[inline(always)]
    pub(crate) fn is_ready(&self, mirror: Ref) -> bool {
        self.state.heap.has(mirror)
            && self.state.heap.word(mirror, header::INITIALIZATION)
                == Initialization::Done.to_word()
    }
}

pub(crate) fn array_with(program: &Program, element: ClassRef, dimensions: usize) -> ClassRef {
    (0..dimensions).fold(element, |component, _| program.array_of(component))
}

pub(crate) enum Element<'a> {
    Named(&'a str),
    Primitive(BasicType),
}

/// The dimensions and innermost element of a class name, if it is well formed.
pub(crate) fn split_array(name: &str) -> Option<(usize, Element<'_>)> {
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
