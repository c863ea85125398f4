//! Checks the classes of references in code that is not the JDK's, before it first runs.

use classfile::code::{Decoded, Kinship};
use classfile::{ClassFile, FormatError, access};

use super::Program;
use crate::class::{Body, ClassRef, MethodRef};

impl Program {
    /// The body of a method that is neither abstract nor native, if it is fit to run.
    pub fn verified_body(&self, method: MethodRef) -> Result<&'static Body, FormatError> {
        let decoded = Decoded::of(method.file(), method.member)?;
        let body = method.body_from(|| decoded.translate()).map_err(Clone::clone)?;
        if !method.class.is_trusted() {
            decoded.check_references(&|name| self.kinship(method.class, name))?;
        }
        Ok(body)
    }

    /// What `name` means in `context`, if every execution agrees on that. It loads no class, since
    /// that would count as code to cover.
    fn kinship(&self, context: ClassRef, name: &str) -> Option<Kinship> {
        if let Some(ancestor) = context.lineage().find(|class| class.name == name) {
            return ancestor.file.as_ref().map(kinship_of);
        }
        // A loader of the program's own decides what any other name means as it runs.
        if !context.loader.is_built_in() && !name.starts_with("java/") {
            return None;
        }
        if let Some(class) = self.named.lock().get(name) {
            return class.file.as_ref().map(kinship_of);
        }
        if let Some(&known) = self.kinships.lock().get(name) {
            return known;
        }
        let found = self.read(name, true).ok().flatten();
        let file = found.and_then(|found| ClassFile::parse(found.bytes).ok());
        let kinship = file.filter(|file| file.name == name).as_ref().map(kinship_of);
        self.kinships.lock().insert(name.into(), kinship);
        kinship
    }
}

fn kinship_of(file: &ClassFile) -> Kinship {
    Kinship { super_name: file.super_name, is_interface: file.access & access::INTERFACE != 0 }
}
