//! Classes that are made at run time, by the program or by the VM.

use std::hash::{Hash, Hasher};

use classfile::ClassFile;

use super::lookup::loaded_key;
use crate::class::{Class, ClassRef, Origin};
use crate::context::Context;
use crate::program::Definition;
use crate::runtime::Operation;
use crate::trap::{Outcome, Trap};
use crate::value::Ref;

/// Asks for a hidden class.
#[derive(Clone, Copy)]
pub struct Hidden {
    /// The class whose nest it joins.
    pub nest_host: Option<ClassRef>,
}

impl Context<'_> {
    /// Parses the bytes of a class that the program defines, or throws what `defineClass` would.
    pub fn parse_class(&mut self, bytes: &[u8]) -> Outcome<ClassFile> {
        let filter = self.program.support.instruction_filter;
        let file = ClassFile::parse_with_filter(self.program.keep_bytes(bytes), filter)
            .map_err(|error| Trap::raise("java/lang/ClassFormatError", error.to_string()))?;
        match self.program.version_problem(&file) {
            Some(problem) => Err(Trap::raise("java/lang/UnsupportedClassVersionError", problem)),
            None => Ok(file),
        }
    }

    /// Defines a class in a loader (null for the boot loader) and a module, in this execution.
    /// It may call the loader for the supertypes first.
    pub fn define_class(
        &mut self,
        file: ClassFile,
        loader: Ref,
        module: Ref,
        hidden: Option<Hidden>,
    ) -> Outcome<ClassRef> {
        let id = self.loader_id(loader);
        if hidden.is_none() && id.is_built_in() {
            self.synchronize(Operation::DefineClass)?;
        }
        if hidden.is_none() && !self.table_get(&loaded_key(id, file.name)).is_null() {
            let message = format!("attempted duplicate class definition for {}", file.name);
            return Err(Trap::raise("java/lang/LinkageError", message));
        }
        let mut supertypes = Vec::new();
        for &name in file.super_name.iter().chain(&file.interfaces) {
            // The JDK's reflection accessors extend its internal classes from a loader of their own.
            let is_reserved = name.starts_with("java/") || name.starts_with("jdk/internal/");
            supertypes.push(match self.program.find_system(name)?.filter(|_| is_reserved) {
                Some(class) => class,
                None => self.load_class_through(loader, name)?,
            });
        }
        let nest_host = hidden.and_then(|hidden| hidden.nest_host);
        let related = supertypes.iter().chain(&nest_host).map(|class| class.id).collect();
        let mut definition =
            Definition { loader: id, bytes: file.bytes, related, ordinal: hidden.map(|_| 0) };
        // Equal hidden classes are still distinct: take the first that this execution lacks.
        while let (Some(class), Some(ordinal)) = (self.known(&definition), definition.ordinal) {
            let mirror = self.mirror(class);
            if self.raw_get::<Ref>(mirror, "module").is_null() {
                break;
            }
            definition.ordinal = Some(ordinal + 1);
        }
        let class = match self.known(&definition) {
            Some(class) => class,
            None => {
                let origin = match definition.ordinal {
                    Some(ordinal) => Origin::Hidden { nest_host, suffix: suffix(&file, ordinal) },
                    None => Origin::Defined,
                };
                let is_proxy = (self.program.support.is_generated)(file.name)
                    || supertypes.first().is_some_and(|it| it.name == "java/lang/reflect/Proxy");
                let is_system = loader.is_null() || file.name.starts_with("jdk/internal/");
                let mut class = Class::of_file(file, id, origin, supertypes)?;
                class.is_system = is_system;
                class.is_user_code = !is_system
                    && !is_proxy
                    && hidden.is_none()
                    && self.program.is_users_if_defined(class.name);
                self.link_once(definition, class)
            }
        };
        let mirror = self.mirror(class);
        self.raw_set(mirror, "classLoader", loader);
        self.raw_set(mirror, "module", module);
        if hidden.is_none() {
            self.record_loaded_class(loader, class);
        }
        Ok(class)
    }

    /// A helper class for `host`, which changes no state: the same bytes give the same class.
    ///
    /// It shares the host's loader, module and nest, and no access of it is checked. In its code,
    /// its own name means itself and the host's name the host. Its name must not depend on the
    /// order in which classes were linked, since traces hold it.
    pub fn generate_class(&mut self, host: ClassRef, bytes: &[u8]) -> Outcome<ClassRef> {
        let host = host.identity();
        let file = ClassFile::parse(self.program.keep_bytes(bytes))
            .unwrap_or_else(|error| panic!("a class generated for {host:?} is malformed: {error}"));
        let mut supertypes = Vec::new();
        for &name in file.super_name.iter().chain(&file.interfaces) {
            supertypes.push(self.load_class(host, name)?);
        }
        let related = supertypes.iter().chain([&host]).map(|class| class.id).collect();
        let definition =
            Definition { loader: host.loader, bytes: file.bytes, related, ordinal: Some(u32::MAX) };
        if let Some(class) = self.known(&definition) {
            return Ok(class);
        }
        let origin = Origin::Generated { host, suffix: suffix(&file, 0) };
        let mut class = Class::of_file(file, host.loader, origin, supertypes)?;
        class.is_system = host.is_system;
        Ok(self.link_once(definition, class))
    }

    /// Another worker may have been faster.
    pub(super) fn link_once(&self, definition: Definition, class: Class) -> ClassRef {
        self.program.defined.lock().entry(definition).or_insert_with(|| class.link(self.program))
    }

    pub(super) fn known(&self, definition: &Definition) -> Option<ClassRef> {
        self.program.defined.lock().get(definition).copied()
    }
}

/// Stands for the address in a hidden class's name, and is the same in every process.
fn suffix(file: &ClassFile, ordinal: u32) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    file.bytes.hash(&mut hasher);
    0x7f00_0000_0000 + (hasher.finish() & 0xff_ffff) * 0x1_0000 + u64::from(ordinal)
}
