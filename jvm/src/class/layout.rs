//! Builds a linked class, and lays out its objects.

use std::sync::OnceLock;

use classfile::descriptor::BasicType;
use classfile::{ClassFile, Member, access};

use super::{Class, ClassRef, Field, LoaderId, Method, Origin};
use crate::heap::header;
use crate::program::{Location, Program};

/// Where the words of a class's objects and statics are. A field takes one word, or two.
#[derive(Default)]
pub(crate) struct Layout {
    pub instance_words: u32,
    pub instance_references: Box<[u32]>,
    pub mirror_words: u32,
    /// The static fields that hold references.
    pub static_references: Box<[u32]>,
}

/// All that a class is made from.
pub(crate) struct Blueprint {
    pub name: &'static str,
    pub loader: LoaderId,
    pub origin: Origin,
    pub access: u16,
    pub file: Option<ClassFile>,
    pub superclass: Option<ClassRef>,
    pub interfaces: Vec<ClassRef>,
    pub component: Option<ClassRef>,
    pub basic_type: BasicType,
    pub is_user_code: bool,
    pub is_system: bool,
}

/// Hands out the words of one object.
struct Packer {
    next: u32,
    references: Vec<u32>,
}

impl Packer {
    fn place(&mut self, basic_type: BasicType) -> u32 {
        let word = self.next;
        self.next += if basic_type.size() == 8 { 2 } else { 1 };
        if basic_type == BasicType::Reference {
            self.references.push(word);
        }
        word
    }
}

impl Blueprint {
    /// Makes the class, which lives until the process ends.
    pub fn build(self, program: &Program) -> ClassRef {
        let (layout, field_words) = self.lay_out();
        let ancestors = self.superclass.iter().flat_map(|parent| {
            parent.ancestors.iter().copied().chain([*parent]) //
        });
        let all_interfaces = self.all_interfaces();
        let needs_initialization = self.needs_initialization(&all_interfaces);
        let is_in = |package: &&str| self.name.starts_with(package);
        let is_framework = program.library.framework_packages.iter().any(is_in);

        // Ids are positions in the program's tables, so only one class is added at a time.
        let _numbering = program.numbering.lock();
        let class: ClassRef = Box::leak(Box::new(Class {
            id: program.classes.count() as u32,
            name: self.name,
            loader: self.loader,
            origin: self.origin,
            access: self.access,
            ancestors: ancestors.collect(),
            file: self.file,
            superclass: self.superclass,
            interfaces: self.interfaces,
            component: self.component,
            basic_type: self.basic_type,
            is_user_code: self.is_user_code,
            is_system: self.is_system,
            continues_steps: self.is_system || is_framework && !self.is_user_code,
            all_interfaces,
            layout,
            needs_initialization,
            elements: program.locations.count() as u32,
            is_self_contained: OnceLock::new(),
            members: OnceLock::new(),
            mirror: OnceLock::new(),
            sole_instance: OnceLock::new(),
            array_class: OnceLock::new(),
            resolved: OnceLock::new(),
        }));
        program.locations.push(Location::Elements(class));
        if let Some(file) = &class.file {
            let fields = file.fields.iter().zip(field_words).enumerate();
            let fields = fields.map(|(slot, (member, word))| field(class, slot, member, word));
            let first_method = program.methods.count();
            let methods = file.methods.iter().enumerate();
            let methods = methods.map(|(slot, member)| method(class, slot, member, first_method));
            let (fields, methods) =
                class.members.get_or_init(|| (fields.collect(), methods.collect()));
            for field in fields {
                program.locations.push(Location::Field(field));
            }
            for method in methods {
                program.methods.push(method);
            }
        }
        program.classes.push(class);
        class
    }

    fn lay_out(&self) -> (Layout, Vec<u32>) {
        let inherited = self.superclass.map(|parent| &parent.layout);
        let mut instance = Packer {
            next: inherited.map_or(header::FIELDS, |layout| layout.instance_words),
            references: inherited.map_or(Vec::new(), |layout| layout.instance_references.to_vec()),
        };
        let mut statics = Packer { next: header::STATICS, references: Vec::new() };
        let fields = self.file.iter().flat_map(|file| &file.fields);
        let words = fields
            .map(|member| {
                let is_static = member.access & access::STATIC != 0;
                let packer = if is_static { &mut statics } else { &mut instance };
                packer.place(BasicType::of(member.descriptor))
            })
            .collect();
        let layout = Layout {
            instance_words: instance.next,
            instance_references: instance.references.into(),
            mirror_words: statics.next,
            static_references: statics.references.into(),
        };
        (layout, words)
    }

    /// Each interface after its own superinterfaces: the order of initialisation (JVMS 5.5).
    fn all_interfaces(&self) -> Box<[ClassRef]> {
        let mut all = self.superclass.map_or(Vec::new(), |parent| parent.all_interfaces.to_vec());
        for &direct in &self.interfaces {
            for &interface in direct.all_interfaces.iter().chain([&direct]) {
                if !all.contains(&interface) {
                    all.push(interface);
                }
            }
        }
        all.into()
    }

    fn needs_initialization(&self, all_interfaces: &[ClassRef]) -> bool {
        let Some(file) = &self.file else { return false };
        let inherits = || {
            self.superclass.is_some_and(|parent| parent.needs_initialization)
                || all_interfaces
                    .iter()
                    .any(|it| it.needs_initialization && it.has_default_method())
        };
        file.methods.iter().any(|method| method.name == "<clinit>")
            || self.access & access::INTERFACE == 0 && inherits()
    }
}

fn field(class: ClassRef, slot: usize, member: &'static Member, word: u32) -> Field {
    let constant = access::STATIC | access::FINAL;
    // `System.setOut` and its like change these final fields (JLS 17.5.4).
    let is_stream = class.name == "java/lang/System" && matches!(member.name, "in" | "out" | "err");
    Field {
        class,
        slot: slot as u16,
        name: member.name,
        descriptor: member.descriptor,
        access: member.access,
        basic_type: BasicType::of(member.descriptor),
        member,
        word,
        location: class.elements + 1 + slot as u32,
        is_constant: member.access & constant == constant && !is_stream,
    }
}

fn method(class: ClassRef, slot: usize, member: &'static Member, first_id: usize) -> Method {
    Method {
        id: (first_id + slot) as u32,
        class,
        slot: slot as u16,
        name: member.name,
        descriptor: member.descriptor,
        access: member.access,
        member,
        target: OnceLock::new(),
        body: OnceLock::new(),
    }
}
