//! Finds members by name, and the method that a virtual call runs (JVMS 5.4.3, 5.4.6).

use classfile::access;

use super::{Class, ClassRef, FieldRef, MethodRef};
use crate::link::method_declaration;
use crate::{Outcome, Trap};

impl Class {
    pub fn declared_method(&'static self, name: &str, descriptor: &str) -> Option<MethodRef> {
        self.methods().iter().find(|method| method.name == name && method.descriptor == descriptor)
    }

    /// The field of this name that the class or its nearest superclass declares.
    pub fn field_named(&'static self, name: &str) -> Option<FieldRef> {
        self.lineage().find_map(|class| class.fields().iter().find(|field| field.name == name))
    }

    /// Field lookup (JVMS 5.4.3.2).
    pub fn find_field(&'static self, name: &str, descriptor: &str) -> Option<FieldRef> {
        let own = self.fields().iter().find(|it| it.name == name && it.descriptor == descriptor);
        own.or_else(|| {
            let mut supertypes = self.interfaces.iter().chain(&self.superclass);
            supertypes.find_map(|supertype| supertype.find_field(name, descriptor))
        })
    }

    /// Method lookup in a class or an interface (JVMS 5.4.3.3, 5.4.3.4). A signature-polymorphic
    /// method is found by its name alone.
    pub fn find_method(&'static self, name: &str, descriptor: &str) -> Option<MethodRef> {
        let declared_in = |class: ClassRef| {
            let mut named = class.methods().iter().filter(|method| method.name == name);
            let found =
                named.find(|it| it.descriptor == descriptor || it.is_signature_polymorphic())?;
            let is_public_instance = found.access & access::PUBLIC != 0 && !found.is_static();
            (class == self || !self.is_interface() || is_public_instance).then_some(found)
        };
        self.lineage().find_map(declared_in).or_else(|| {
            let candidates = self.maximally_specific(name, descriptor);
            candidates.iter().find(|it| !it.is_abstract()).or(candidates.first()).copied()
        })
    }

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

    pub(crate) fn has_default_method(&self) -> bool {
        self.methods().iter().any(|it| !it.is_abstract() && !it.is_static())
    }

    fn maximally_specific(&self, name: &str, descriptor: &str) -> Vec<MethodRef> {
        let all: Vec<MethodRef> = (self.all_interfaces.iter())
            .filter_map(|interface| interface.declared_method(name, descriptor))
            .filter(|method| !method.is_private() && !method.is_static())
            .collect();
        let is_overridden = |method: MethodRef| {
            all.iter().any(|&other| other != method && other.class.is_subtype_of(method.class))
        };
        all.iter().copied().filter(|method| !is_overridden(method)).collect()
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
