//! Gives a class other code, as an agent may. Which version is current is a word of the mirror, and
//! so part of the state. Frames that are running keep their code, as on HotSpot.

use std::sync::atomic::Ordering::Relaxed;

use classfile::{ClassFile, Member};

use crate::class::{Class, ClassRef, MethodRef};
use crate::context::Context;
use crate::header;
use crate::program::Definition;
use crate::trap::{Outcome, Trap};
use crate::value::Ref;

impl Context<'_> {
    /// Throws if the file changes more than the code of methods.
    pub fn redefine_class(&mut self, class: ClassRef, mut file: ClassFile) -> Outcome<()> {
        let loaded = class.file.as_ref().expect("only a class with a file is modifiable");
        if let Some(attempt) = forbidden_change(loaded, &file) {
            let message = format!("class redefinition failed: attempted to {attempt}");
            return Err(Trap::raise("java/lang/UnsupportedOperationException", message));
        }
        let version = (file.bytes != loaded.bytes).then(|| {
            let (bytes, related) = (file.bytes, vec![class.id]);
            let definition =
                Definition { loader: class.loader, bytes, related, ordinal: Some(u32::MAX - 1) };
            file.methods.sort_by_cached_key(|it| position(&loaded.methods, it));
            self.known(&definition).unwrap_or_else(|| {
                self.link_once(definition, Class::version(self.program, class, file))
            })
        });
        class.has_versions.store(true, Relaxed);
        self.program.has_versions.store(true, Relaxed);
        let mirror = self.mirror(class);
        self.state.heap.content_mut(mirror)[header::VERSION as usize] =
            version.map_or(0, |it| it.id);
        Ok(())
    }

    /// What a call of a method runs in this execution. Only for an instance method does `receiver`
    /// mean anything.
    pub(crate) fn version_to_call(&self, method: MethodRef, receiver: Ref) -> MethodRef {
        let (heap, mirror) = (&self.state.heap, method.class.mirror.get());
        let id = mirror.filter(|&&it| heap.has(it)).map_or(0, |&it| heap.word(it, header::VERSION));
        if id == 0 || method.is_native() || (self.library.is_version_idle)(self, method, receiver) {
            return method;
        }
        &self.program.class(id).methods()[usize::from(method.slot)]
    }
}

/// In HotSpot's words.
fn forbidden_change(old: &ClassFile, new: &ClassFile) -> Option<&'static str> {
    let are_among = |some: &[Member], all| some.iter().all(|it| position(all, it).is_some());
    if (old.name, old.super_name, &old.interfaces) != (new.name, new.super_name, &new.interfaces) {
        Some("change superclass or interfaces")
    } else if old.fields.len() != new.fields.len() || !are_among(&new.fields, &old.fields) {
        Some("change the schema (add/remove fields)")
    } else if new.methods.len() > old.methods.len() || !are_among(&new.methods, &old.methods) {
        Some("add a method")
    } else if !are_among(&old.methods, &new.methods) {
        Some("delete a method")
    } else {
        None
    }
}

fn position(members: &[Member], wanted: &Member) -> Option<usize> {
    let key = |it: &Member| (it.name, it.descriptor, it.access);
    members.iter().position(|member| key(member) == key(wanted))
}
