//! Finds the method that a virtual call runs (JVMS 5.4.6).

use classfile::access;

use super::wording::method_declaration;
use crate::class::{Class, ClassRef, Method, MethodRef};
use crate::trap::{Outcome, Trap};

impl Class {
    /// The method that a virtual or interface call of `resolved` runs on an instance of this class.
    pub fn select(&'static self, resolved: MethodRef) -> Outcome<MethodRef> {
        if resolved.is_private() {
            return Ok(resolved);
        }
        let (name, descriptor) = (resolved.name, resolved.descriptor);
        let inherited = self.lineage().find_map(|class| {
            class.declared_method(name, descriptor).filter(|method| overrides(method, resolved))
        });
        let mut candidates = match inherited {
            Some(method) => vec![method],
            None => self.maximally_specific(name, descriptor),
        };
        candidates.retain(|method| !method.is_abstract());
        match candidates[..] {
            [method] => Ok(method),
            [] => Err(unimplemented_method(self, resolved)),
            [first, second, ..] => Err(Trap::raise(
                "java/lang/IncompatibleClassChangeError",
                format!(
                    "Conflicting default methods: {:?}.{name} {:?}.{name}",
                    first.class, second.class
                ),
            )),
        }
    }
}

#[cold]
fn unimplemented_method(receiver: ClassRef, resolved: MethodRef) -> Trap {
    let owner = resolved.class;
    let kind = match owner.access & (access::INTERFACE | access::ABSTRACT) {
        0 => "class",
        access::ABSTRACT => "abstract class",
        _ => "interface",
    };
    let modifier = if resolved.is_abstract() { "abstract " } else { "" };
    let method = method_declaration(resolved.name, resolved.descriptor);
    let message = format!(
        "Receiver class {receiver:?} does not define or inherit an implementation of the resolved \
         method '{modifier}{method}' of {kind} {owner:?}."
    );
    Trap::raise("java/lang/AbstractMethodError", message)
}

/// JVMS 5.4.5, for two methods of the same name and descriptor.
fn overrides(method: MethodRef, other: MethodRef) -> bool {
    if method.is_private() || method.is_static() || other.is_private() {
        return false;
    }
    if other.access & (access::PUBLIC | access::PROTECTED) != 0
        || method.class.is_in_package_of(other.class)
    {
        return true;
    }
    let between = method.class.lineage().skip(1).take_while(|&class| class != other.class);
    between
        .filter_map(|class| class.declared_method(other.name, other.descriptor))
        .any(|middle| overrides(method, middle) && overrides(middle, other))
}

impl Method {
    /// Whether a virtual call of it runs this very method, whatever its receiver.
    pub fn is_never_overridden(&self) -> bool {
        self.is_private() || (self.access | self.class.access) & access::FINAL != 0
    }
}
