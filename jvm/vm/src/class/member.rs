//! Fields and methods of linked classes.

use std::any::Any;
use std::fmt;
use std::sync::OnceLock;

use classfile::code::{Code, Liveness, Op, Pc};
use classfile::descriptor::BasicType;
use classfile::{ClassFile, Constant, FormatError, Member, access};
use weak_memory::Order;

use super::target::Target;
use super::{ClassRef, Origin};
use crate::frame_flags::{ATOMIC, FRAMEWORK, FrameFlags, UNOBSERVED};
use crate::support::{Role, Roles};

pub type FieldRef = &'static Field;
pub type MethodRef = &'static Method;

pub struct Field {
    pub class: ClassRef,
    /// The position in [`super::Class::fields`].
    pub slot: u16,
    pub name: &'static str,
    pub descriptor: &'static str,
    pub access: u16,
    pub basic_type: BasicType,
    pub member: &'static Member,
    /// The word of the object, or of the mirror for a static field.
    pub word: u32,
    pub location: LocationId,
    /// A static final field, which the initialisation of its class orders.
    pub is_constant: bool,
}

impl Field {
    pub fn is_static(&self) -> bool {
        self.access & access::STATIC != 0
    }

    pub fn is_volatile(&self) -> bool {
        self.access & access::VOLATILE != 0
    }

    pub fn is_final(&self) -> bool {
        self.access & access::FINAL != 0
    }

    /// That of its declaration.
    #[inline]
    pub fn order(&self) -> Order {
        if self.is_volatile() { Order::Volatile } else { Order::Plain }
    }

    /// The offset that `Unsafe` uses. The base of a static field is its class's mirror.
    pub fn offset(&self) -> i64 {
        i64::from(self.word) * 4
    }
}

/// An index into [`crate::Program::locations`].
pub type LocationId = u32;

/// A family of memory locations that a runtime may treat alike.
#[derive(Clone, Copy)]
pub enum Location {
    Field(FieldRef),
    Elements(ClassRef),
}

pub struct Method {
    /// Good within this process only, so it must not reach the program's behaviour.
    pub id: u32,
    pub class: ClassRef,
    /// The class whose constant pool its code refers to: that one, or a version of it.
    pub source: ClassRef,
    /// The position in [`super::Class::methods`].
    pub slot: u16,
    pub name: &'static str,
    pub descriptor: &'static str,
    pub access: u16,
    pub member: &'static Member,
    pub(crate) roles: Roles,
    pub(crate) target: OnceLock<Target>,
    pub(crate) body: OnceLock<Result<Box<Body>, FormatError>>,
}

/// The translated code of a method.
pub struct Body {
    pub method: MethodRef,
    pub code: Code,
    /// The frame flags that a call of it takes over from its caller.
    pub(crate) inherited_flags: FrameFlags,
    /// What an observer keeps about the code, over all executions.
    pub profile: OnceLock<Box<dyn Any + Send + Sync>>,
    liveness: OnceLock<Liveness>,
}

impl Method {
    pub fn has_role(&self, role: Role) -> bool {
        self.roles.contains(role)
    }

    pub fn is_static(&self) -> bool {
        self.access & access::STATIC != 0
    }

    pub fn is_private(&self) -> bool {
        self.access & access::PRIVATE != 0
    }

    pub fn is_abstract(&self) -> bool {
        self.access & access::ABSTRACT != 0
    }

    pub fn is_native(&self) -> bool {
        self.access & access::NATIVE != 0
    }

    /// The one that holds its code.
    pub fn file(&self) -> &'static ClassFile {
        self.source.file.as_ref().expect("a class with methods has a file")
    }

    /// Whether it has the run-time visible annotation with this descriptor.
    pub fn has_annotation(&self, descriptor: &str) -> bool {
        self.file().has_annotation(self.member, descriptor)
    }

    /// Whether stack traces leave it out.
    pub fn is_hidden(&self) -> bool {
        self.class.is_hidden()
            || matches!(self.class.origin, Origin::Support)
            || self.class.is_system && self.has_annotation("Ljdk/internal/vm/annotation/Hidden;")
    }

    /// JVMS 2.9.3.
    pub fn is_signature_polymorphic(&self) -> bool {
        self.is_native()
            && self.access & access::VARARGS != 0
            && matches!(
                self.class.name,
                "java/lang/invoke/MethodHandle" | "java/lang/invoke/VarHandle"
            )
    }

    /// The source line of a bytecode offset.
    pub fn line_at(&self, bytecode_offset: u16) -> Option<u16> {
        classfile::code::line_number(self.file(), self.member, bytecode_offset)
    }

    /// Translates a method that is neither abstract nor native, the first time it is asked for.
    pub fn body(&'static self) -> Result<&'static Body, &'static FormatError> {
        self.body_from(|| Code::translate(self.file(), self.member))
    }

    /// [`Method::body`], for a caller that has decoded the method already.
    pub(crate) fn body_from(
        &'static self,
        translate: impl FnOnce() -> Result<Code, FormatError>,
    ) -> Result<&'static Body, &'static FormatError> {
        self.body.get_or_init(|| Ok(Box::new(Body::new(self, translate()?)))).as_deref()
    }

    /// [`Method::body`], for any method that has a valid one.
    pub fn code(&'static self) -> Option<&'static Body> {
        if self.is_abstract() || self.is_native() { None } else { self.body().ok() }
    }

    /// [`Method::body`], if it has been asked for before.
    pub fn translated(&self) -> Option<&Body> {
        self.body.get()?.as_deref().ok()
    }

    /// Whether any execution has called it. The answer must not reach the program's behaviour.
    pub fn has_been_called(&self) -> bool {
        self.target.get().is_some()
    }
}

impl Body {
    fn new(method: MethodRef, code: Code) -> Self {
        let class = method.class;
        let code = if class.is_user_code { code.with_probes() } else { code };
        let inherited_flags =
            if class.continues_regions { ATOMIC | UNOBSERVED | FRAMEWORK } else { 0 };
        let body = Self {
            method,
            code,
            inherited_flags,
            profile: OnceLock::new(),
            liveness: OnceLock::new(),
        };
        if class.is_user_code {
            body.arm_branches();
        }
        body
    }

    /// Has each branch emit [`crate::Event::Branch`], until an observer disarms it.
    pub fn arm_branches(&self) {
        self.code.ops.iter().filter_map(Op::watch).for_each(|watch| watch.arm());
    }

    pub fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| match calls_collector(self.method.class) {
            true => Liveness::holding_locals(&self.code),
            false => Liveness::of(&self.code),
        })
    }

    pub fn bytecode_offset(&self, pc: Pc) -> u16 {
        self.code.bytecode_offsets[pc as usize]
    }

    /// Where a synchronized method unlocks for a throwable. From there on, nothing is in the source.
    pub fn unwinding(&self) -> Option<Pc> {
        let is_synchronized = self.method.access & access::SYNCHRONIZED != 0;
        self.code.handlers.last().filter(|_| is_synchronized).map(|handler| handler.target)
    }

    pub fn does_nothing(&self) -> bool {
        matches!(self.code.ops[0], Op::ReturnVoid)
    }
}

/// Whether it is the user's, and calls `System.gc`. Such code is a test as a rule, which HotSpot
/// only interprets, and it counts on its variables to keep their objects.
fn calls_collector(class: ClassRef) -> bool {
    let is_collector = |constant| {
        matches!(constant, Constant::Method(method)
            if method.name == "gc" && ["java/lang/System", "java/lang/Runtime"].contains(&method.class))
    };
    let Some(file) = class.file.as_ref().filter(|_| class.is_user_code) else { return false };
    (1..file.pool.size()).any(|index| file.pool.get(index as u16).is_ok_and(is_collector))
}

impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}.{}{}", self.class, self.name, self.descriptor)
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}.{}", self.class, self.name)
    }
}

/// The declaring class and the field, or the array's type.
impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(field) => write!(out, "{field:?}"),
            Self::Elements(class) => write!(out, "{class:?}"),
        }
    }
}
