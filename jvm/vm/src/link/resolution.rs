//! Turns symbolic references into classes and members, with the access checks (JVMS 5.4.3, 5.4.4).

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};

use classfile::{Constant, MemberRef, access};

use super::wording::{method_declaration, source_type};
use crate::class::{Class, ClassRef, FieldRef, Method, MethodRef, Origin};
use crate::context::Context;
use crate::failure::Failure;
use crate::trap::{Outcome, Trap};

impl Class {
    /// The entry of the class's constant pool at an index.
    pub fn constant(&self, index: u16) -> Outcome<Constant> {
        let file = self.file.as_ref().expect("only a class with a file has constants");
        file.pool.get(index).map_err(|error| self.malformed(&error))
    }

    /// Damage on the class path is bad input; in what the program defines, it is the program's.
    #[cold]
    pub(crate) fn malformed(&self, problem: &dyn std::fmt::Display) -> Trap {
        match &self.origin {
            Origin::ClassPath { entry } => Trap::from(Failure::BadInput(format!(
                "the class {self:?} in {} is damaged: {problem}; build it again",
                entry.display()
            ))),
            Origin::Defined | Origin::Hidden { .. } | Origin::Version { .. } => {
                Trap::raise("java/lang/VerifyError", format!("{self:?}: {problem}"))
            }
            _ => Trap::unsupported(format!("the code of {self:?}: {problem}")),
        }
    }

    /// The JDK and the VM's helpers were checked when they were built.
    pub(crate) fn is_trusted(&self) -> bool {
        self.is_system || matches!(self.origin, Origin::Generated { .. })
    }
}

impl Method {
    /// Throws `IllegalAccessError` unless code in `referrer` may call it.
    pub fn check_access_from(&self, referrer: ClassRef) -> Outcome<()> {
        check_access(referrer, self.class, self.access, || {
            let name = format!("{:?}.{}", self.class, self.name);
            format!("method '{}'", method_declaration(&name, self.descriptor))
        })
    }
}

impl Context<'_> {
    /// The class at a pool index of `referrer`.
    #[inline]
    pub fn resolve_class(&mut self, referrer: ClassRef, index: u16) -> Outcome<ClassRef> {
        let known = referrer.resolved.get().and_then(|ids| ids.get(usize::from(index)));
        match known.map_or(0, |id| id.load(Acquire)) {
            0 => self.resolve_class_anew(referrer, index),
            id => Ok(self.program.class(id - 1)),
        }
    }

    /// The field at a pool index of `referrer`.
    pub fn resolve_field(&mut self, referrer: ClassRef, index: u16) -> Outcome<FieldRef> {
        let Constant::Field(wanted) = referrer.constant(index)? else {
            return Err(referrer.malformed(&format!("constant {index} is not a field")));
        };
        let class = self.resolve_class(referrer, wanted.class_index)?;
        let field = class
            .find_field(wanted.name, wanted.descriptor)
            .ok_or_else(|| self.missing_field(class, &wanted))?;
        check_access(referrer, field.class, field.access, || format!("field {field:?}"))?;
        Ok(field)
    }

    /// The method at a pool index of `referrer`.
    pub fn resolve_method(&mut self, referrer: ClassRef, index: u16) -> Outcome<MethodRef> {
        let (wanted, in_interface) = method_reference(referrer, index)?;
        let class = self.resolve_class(referrer, wanted.class_index)?;
        if class.is_interface() != in_interface && !referrer.is_trusted() {
            let kinds = if in_interface { ["class", "interface"] } else { ["interface", "class"] };
            let message = format!("Found {} {class:?}, but {} was expected", kinds[0], kinds[1]);
            return Err(Trap::raise("java/lang/IncompatibleClassChangeError", message));
        }
        let method = class
            .find_method(wanted.name, wanted.descriptor)
            .filter(|method| method.name != "<init>" || method.class == class)
            .ok_or_else(|| {
                let name = format!("{class:?}.{}", wanted.name);
                let message = format!("'{}'", method_declaration(&name, wanted.descriptor));
                match class.origin {
                    // The program was compiled against a class that ours has displaced.
                    Origin::Support => Trap::unsupported(format!("the method {message}")),
                    _ => Trap::raise("java/lang/NoSuchMethodError", message),
                }
            })?;
        if !class.is_array() {
            method.check_access_from(referrer)?;
        }
        Ok(method)
    }

    /// Whether what the class or member at a pool index resolved to holds in every execution, and
    /// so may be cached in shared code.
    pub(crate) fn is_settled(&self, referrer: ClassRef, index: u16) -> bool {
        let member = referrer.constant(index).ok().and_then(Constant::member);
        let class_index = member.map_or(index, |member| member.class_index);
        let known = referrer.resolved.get().and_then(|ids| ids.get(usize::from(class_index)));
        known.is_some_and(|id| id.load(Acquire) != 0)
    }

    #[cold]
    fn missing_field(&self, class: ClassRef, wanted: &MemberRef) -> Trap {
        let name = wanted.name;
        let message = if self.jdk_release() < 21 {
            name.to_owned()
        } else {
            let kind = source_type(wanted.descriptor);
            format!("Class {class:?} does not have member field '{kind} {name}'")
        };
        Trap::raise("java/lang/NoSuchFieldError", message)
    }

    #[cold]
    fn resolve_class_anew(&mut self, referrer: ClassRef, index: u16) -> Outcome<ClassRef> {
        let Constant::Class(name) = referrer.constant(index)? else {
            return Err(referrer.malformed(&format!("constant {index} is not a class")));
        };
        let class = self.load_class(referrer, name)?;
        let is_visible = class.access & access::PUBLIC != 0 || class.is_in_package_of(referrer);
        if !is_visible && !referrer.is_trusted() {
            let message = format!("failed to access class {class:?} from class {referrer:?}");
            return Err(Trap::raise("java/lang/IllegalAccessError", message));
        }
        // A loader of the program's may answer otherwise in another execution.
        let is_fixed = class.defined_class().is_none()
            && (referrer.loader.is_built_in()
                || name.trim_start_matches(['[', 'L']).starts_with("java/"));
        if !self.has_branched() || is_fixed || class == referrer.identity() {
            let size = referrer.file.as_ref().map_or(0, |file| file.pool.size());
            let ids =
                referrer.resolved.get_or_init(|| (0..size).map(|_| AtomicU32::new(0)).collect());
            ids[usize::from(index)].store(class.id + 1, Release);
        }
        Ok(class)
    }
}

/// The method reference at a pool index, and whether it is to an interface.
pub fn method_reference(referrer: ClassRef, index: u16) -> Outcome<(MemberRef, bool)> {
    match referrer.constant(index)? {
        Constant::Method(method) => Ok((method, false)),
        Constant::InterfaceMethod(method) => Ok((method, true)),
        _ => Err(referrer.malformed(&format!("constant {index} is not a method"))),
    }
}

fn check_access(
    referrer: ClassRef,
    owner: ClassRef,
    flags: u16,
    describe: impl FnOnce() -> String,
) -> Outcome<()> {
    let referrer = referrer.identity();
    let is_allowed = if flags & access::PUBLIC != 0 || referrer == owner || referrer.is_trusted() {
        true
    } else if flags & access::PRIVATE != 0 {
        referrer.loader == owner.loader && referrer.nest_host_name() == owner.nest_host_name()
    } else {
        referrer.is_in_package_of(owner)
            || flags & access::PROTECTED != 0 && referrer.is_subtype_of(owner)
    };
    if is_allowed {
        return Ok(());
    }
    let level = match flags & (access::PRIVATE | access::PROTECTED) {
        access::PRIVATE => "private ",
        access::PROTECTED => "protected ",
        _ => "",
    };
    let message = format!("class {referrer:?} tried to access {level}{}", describe());
    Err(Trap::raise("java/lang/IllegalAccessError", message))
}
