//! Finds members by name (JVMS 5.4.3).

use classfile::access;

use super::member::{FieldRef, MethodRef};
use super::{Class, ClassRef};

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

    pub(crate) fn has_default_method(&self) -> bool {
        self.methods().iter().any(|it| !it.is_abstract() && !it.is_static())
    }

    pub(crate) fn maximally_specific(&self, name: &str, descriptor: &str) -> Vec<MethodRef> {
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
