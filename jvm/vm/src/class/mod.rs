//! Linked classes. They never change, and all executions share them; what a program can change
//! about a class lives in its `Class` object, the mirror.

mod call_sites;
mod layout;

mod lookup;
mod member;
mod names;
mod place;
mod target;

use std::fmt;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32};

pub use call_sites::SiteName;
use classfile::descriptor::BasicType;
use classfile::{ClassFile, Constant, access};
pub(crate) use layout::Layout;
pub use member::{Body, Field, FieldRef, Location, LocationId, Method, MethodRef};
pub use names::simplify;
pub use place::{CodePlace, StackFrame, describe_frames, outline};
use serde::{Deserialize, Serialize};
pub(crate) use target::{Entry, Guard, NativeId, Target};

use crate::value::Ref;

pub type ClassRef = &'static Class;

type Members = (Box<[Field]>, Box<[Method]>);

pub struct Class {
    /// Good within this process only, so it must not reach the program's behaviour.
    pub id: u32,
    /// An internal name, an array's descriptor, or a keyword such as `int`.
    pub name: &'static str,
    pub loader: LoaderId,
    pub origin: Origin,
    pub access: u16,
    /// `None` for arrays and primitive types.
    pub file: Option<ClassFile>,
    pub superclass: Option<ClassRef>,
    pub interfaces: Vec<ClassRef>,
    /// The class of an array's elements.
    pub component: Option<ClassRef>,
    /// `Reference`, unless this is a primitive type.
    pub basic_type: BasicType,
    pub is_user_code: bool,
    /// Part of the JDK or of Heddle, or generated for such a class.
    pub is_system: bool,
    /// Whether its methods are part of their caller's atomic region.
    pub continues_regions: bool,
    /// The superclasses, `Object` first.
    pub(crate) ancestors: Box<[ClassRef]>,
    pub all_interfaces: Box<[ClassRef]>,
    pub(crate) layout: Layout,
    /// Whether initialising it runs any code, its supertypes' included.
    pub needs_initialization: bool,

    /// The location that stands for the elements of this array class.
    pub elements: LocationId,
    pub(crate) members: OnceLock<Members>,
    pub mirror: OnceLock<Ref>,
    pub(crate) sole_instance: OnceLock<Ref>,
    pub(crate) array_class: OnceLock<ClassRef>,
    /// For each pool index, one more than the id of the class that it resolves to.
    pub(crate) resolved: OnceLock<Box<[AtomicU32]>>,
    /// Some execution has redefined it, so a call must look for the current version.
    pub(crate) has_versions: AtomicBool,
}

/// A class loader. The program's own loaders are numbered along each execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LoaderId(pub(crate) u32);

impl LoaderId {
    pub const BOOT: Self = Self(0);
    pub const PLATFORM: Self = Self(1);
    pub const APPLICATION: Self = Self(2);

    pub fn is_built_in(self) -> bool {
        self <= Self::APPLICATION
    }

    pub fn number(self) -> u32 {
        self.0
    }
}

/// Where a class came from.
#[derive(Clone, Debug)]
pub enum Origin {
    Jdk {
        module: &'static str,
    },
    /// One of [`crate::Support::classes`].
    Support,
    ClassPath {
        entry: PathBuf,
    },
    /// Defined by the program, so it exists in some executions only.
    Defined,
    /// Defined by the program as a hidden class. `suffix` tells it from others of its name.
    Hidden {
        nest_host: Option<ClassRef>,
        suffix: u64,
    },
    /// Made by [`crate::Context::generate_class`]. It is a hidden class to the program.
    Generated {
        host: ClassRef,
        suffix: u64,
    },
    /// The code and constants that an agent has given a class. Its methods belong to that class,
    /// and no object or `Class` object stands for it.
    Version {
        of: ClassRef,
    },
    Array,
    Primitive,
}

impl Class {
    pub fn fields(&self) -> &[Field] {
        self.members.get().map_or(&[], |members| &members.0)
    }

    pub fn methods(&self) -> &[Method] {
        self.members.get().map_or(&[], |members| &members.1)
    }

    /// The class that the program knows: this one, unless it is a version of another.
    pub fn identity(&'static self) -> ClassRef {
        match self.origin {
            Origin::Version { of } => of,
            _ => self,
        }
    }

    pub fn is_interface(&self) -> bool {
        self.access & access::INTERFACE != 0
    }

    pub fn is_array(&self) -> bool {
        self.component.is_some()
    }

    pub fn is_primitive(&self) -> bool {
        self.basic_type != BasicType::Reference
    }

    /// Whether it is the JDK's, Heddle's, or that of a framework which runs or serves the program.
    pub fn is_platform(&self) -> bool {
        self.is_system || self.continues_regions
    }

    /// Whether it comes from one of the program's jars that is neither the user's nor the platform's.
    pub fn is_library(&self) -> bool {
        !self.is_user_code && !self.is_platform() && !self.is_hidden()
    }

    pub fn is_hidden(&self) -> bool {
        matches!(self.origin, Origin::Hidden { .. } | Origin::Generated { .. })
    }

    /// Whether it is the user's code, or stands for a method reference in that.
    pub fn acts_for_user(&self) -> bool {
        match self.origin {
            Origin::Generated { host, .. } => host.acts_for_user(),
            _ => self.is_user_code,
        }
    }

    /// What `Class.getName` returns.
    pub fn java_name(&self) -> String {
        match (&self.origin, self.component) {
            (Origin::Hidden { suffix, .. } | Origin::Generated { suffix, .. }, _) => {
                format!("{}/{suffix:#018x}", self.name.replace('/', "."))
            }
            (_, Some(inner)) if inner.is_array() => format!("[{}", inner.java_name()),
            (_, Some(inner)) if !inner.is_primitive() => format!("[L{};", inner.java_name()),
            _ => self.name.replace('/', "."),
        }
    }

    /// What `Class.getTypeName` returns, such as `int[]`.
    pub fn type_name(&self) -> String {
        match self.component {
            Some(component) => format!("{}[]", component.type_name()),
            None => self.java_name(),
        }
    }

    pub fn descriptor(&self) -> String {
        match self.origin {
            Origin::Primitive => self.basic_type.descriptor().to_owned(),
            Origin::Array => self.name.to_owned(),
            _ => format!("L{};", self.name),
        }
    }

    /// In internal form, and empty for the unnamed package.
    pub fn package(&self) -> &'static str {
        match self.component {
            Some(component) => component.package(),
            None => self.name.rsplit_once('/').map_or("", |(package, _)| package),
        }
    }

    pub fn is_in_package_of(&self, other: &Class) -> bool {
        self.loader == other.loader && self.package() == other.package()
    }

    /// What `Class.getModifiers` returns: a nested class's flags are in `InnerClasses`.
    pub fn modifiers(&self) -> u16 {
        const VISIBILITY: u16 = access::PUBLIC | access::PRIVATE | access::PROTECTED;
        if let Some(component) = self.component {
            return component.modifiers() & VISIBILITY | access::FINAL | access::ABSTRACT;
        }
        let nested = self.file.as_ref().and_then(|file| {
            let entries = file.attributes.get("InnerClasses")?.get(2..)?;
            entries.chunks_exact(8).find_map(|entry| {
                let inner = file.pool.get(u16::from_be_bytes([entry[0], entry[1]]));
                (inner == Ok(Constant::Class(file.name)))
                    .then(|| u16::from_be_bytes([entry[6], entry[7]]))
            })
        });
        nested.unwrap_or(self.access) & !access::SUPER & 0x7fff
    }

    /// The name of the nest host, as the class claims it.
    pub fn nest_host_name(&self) -> &'static str {
        match self.origin {
            Origin::Hidden { nest_host: Some(host), .. } | Origin::Generated { host, .. } => {
                host.nest_host_name()
            }
            _ => self.file.as_ref().and_then(ClassFile::nest_host).unwrap_or(self.name),
        }
    }

    /// Whether a value of this type is also one of `other`.
    pub fn is_subtype_of(&self, other: &Class) -> bool {
        if self == other {
            true
        } else if other.is_interface() {
            self.all_interfaces.contains(&other)
        } else if let (Some(own), Some(others)) = (self.component, other.component) {
            own.is_subtype_of(others)
        } else {
            self.ancestors.get(other.ancestors.len()) == Some(&other)
        }
    }

    /// Whether it or a superclass is the JDK's class of this name.
    pub fn extends(&'static self, name: &str) -> bool {
        self.lineage().any(|class| class.name == name && class.is_system)
    }

    /// Whether its `finalize` is the program's, and does anything.
    pub fn has_finalizer(&'static self) -> bool {
        let mut own = self.lineage().take_while(|class| !class.is_platform());
        let finalizer = own.find_map(|class| class.declared_method("finalize", "()V"));
        finalizer.and_then(Method::code).is_some_and(|body| !body.does_nothing())
    }

    /// The class itself, then its superclasses.
    pub fn lineage(&'static self) -> impl Iterator<Item = ClassRef> {
        std::iter::once(self).chain(self.ancestors.iter().rev().copied())
    }

    /// The class whose mirror says, in each execution, which loader and module this one has.
    pub fn defined_class(&'static self) -> Option<ClassRef> {
        match self.origin {
            Origin::Defined | Origin::Hidden { .. } => Some(self),
            Origin::Generated { host, .. } | Origin::Version { of: host } => host.defined_class(),
            _ => self.component?.defined_class(),
        }
    }
}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Class {}

impl fmt::Debug for Class {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.type_name())
    }
}
