//! Makes classes: one of the constructors says what a class is, and [`Class::link`] adds it to the
//! program with all that follows from that.

use std::iter;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use classfile::descriptor::BasicType;
use classfile::{ClassFile, Member, access};

use super::Program;
use super::loading::{LoadError, MAX_SUPERTYPES};
use crate::class::{Class, ClassRef, Field, Layout, LoaderId, Location, Method, Origin};
use crate::support::Roles;

impl Class {
    pub(crate) fn primitive(basic_type: BasicType) -> Self {
        let flags = access::PUBLIC | access::FINAL | access::ABSTRACT;
        let bare = Self::bare(basic_type.keyword(), LoaderId::BOOT, Origin::Primitive, flags);
        Self { basic_type, is_system: true, ..bare }
    }

    pub(crate) fn array(component: ClassRef, object: ClassRef, interfaces: Vec<ClassRef>) -> Self {
        let name = format!("[{}", component.descriptor()).leak();
        let flags = component.access & access::PUBLIC | access::FINAL | access::ABSTRACT;
        Self {
            superclass: Some(object),
            interfaces,
            component: Some(component),
            is_system: component.is_system,
            ..Self::bare(name, component.loader, Origin::Array, flags)
        }
    }

    /// `supertypes` are the superclass and then the interfaces. It is a library's class, unless the
    /// caller says otherwise before linking it.
    pub(crate) fn of_file(
        file: ClassFile,
        loader: LoaderId,
        origin: Origin,
        mut supertypes: Vec<ClassRef>,
    ) -> Result<Self, LoadError> {
        let is_too_deep =
            |it: &ClassRef| it.ancestors.len() + it.all_interfaces.len() >= MAX_SUPERTYPES;
        if supertypes.iter().any(is_too_deep) {
            return Err(LoadError::too_many_supertypes(file.name));
        }
        let bare = Self::bare(file.name, loader, origin, file.access);
        let superclass = file.super_name.map(|_| supertypes.remove(0));
        let class = Self { file: Some(file), superclass, interfaces: supertypes, ..bare };
        match class.incompatibility() {
            Some(problem) => Err(LoadError::Linkage(
                "java/lang/IncompatibleClassChangeError",
                format!("class {} {problem}", class.name.replace('/', ".")),
            )),
            None => Ok(class),
        }
    }

    /// `file` must have the methods of `of`, in the same order.
    pub(crate) fn version(program: &Program, of: ClassRef, mut file: ClassFile) -> Self {
        file.fields.clear();
        Self {
            file: Some(file),
            superclass: of.superclass,
            interfaces: of.interfaces.clone(),
            is_system: of.is_system,
            mirror: program.mirror(of).into(),
            ..Self::bare(of.name, of.loader, Origin::Version { of }, of.access)
        }
    }

    /// The class lives until the process ends.
    pub(crate) fn link(mut self, program: &Program) -> ClassRef {
        let fields = self.file.as_ref().map_or(&[][..], |file| &file.fields);
        let (layout, field_words) = Layout::of(fields, self.superclass.map(|it| &it.layout));
        self.layout = layout;
        if let Some(parent) = self.superclass {
            self.ancestors = parent.ancestors.iter().copied().chain([parent]).collect();
        }
        self.all_interfaces = self.gather_interfaces();
        self.needs_initialization = self.has_initializers();
        let is_framework = program.is_of_framework(self.name);
        self.continues_regions = self.is_system || is_framework && !self.is_user_code;

        // Ids are positions in the program's tables, so only one class is added at a time.
        let _numbering = program.numbering.lock();
        self.id = program.classes.count() as u32;
        self.elements = program.locations.count() as u32;
        let class: ClassRef = Box::leak(Box::new(self));
        program.locations.push(Location::Elements(class));
        if let Some(file) = &class.file {
            let fields = file.fields.iter().zip(field_words).enumerate();
            let fields = fields.map(|(slot, (member, word))| field(class, slot, member, word));
            let first_method = program.methods.count();
            let roles =
                (program.support.roles)(file).into_iter().chain(iter::repeat(Roles::default()));
            let methods = file.methods.iter().zip(roles).enumerate();
            let methods = methods
                .map(|(slot, (member, roles))| method(class, slot, member, roles, first_method));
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

    fn bare(name: &'static str, loader: LoaderId, origin: Origin, access: u16) -> Self {
        Self {
            name,
            loader,
            origin,
            access,
            file: None,
            superclass: None,
            interfaces: Vec::new(),
            component: None,
            basic_type: BasicType::Reference,
            is_user_code: false,
            is_system: false,
            // Linking fills these in.
            id: 0,
            continues_regions: false,
            ancestors: Box::default(),
            all_interfaces: Box::default(),
            layout: Layout::default(),
            needs_initialization: false,
            elements: 0,
            members: OnceLock::new(),
            // These are made on demand.
            mirror: OnceLock::new(),
            sole_instance: OnceLock::new(),
            array_class: OnceLock::new(),
            resolved: OnceLock::new(),
            has_versions: AtomicBool::new(false),
        }
    }

    /// Why it cannot have its supertypes, in HotSpot's words.
    fn incompatibility(&self) -> Option<String> {
        let is_sealed_against = |supertype: &&ClassRef| {
            let permitted = supertype.file.as_ref().and_then(ClassFile::permitted_subclasses);
            !matches!(self.origin, Origin::Generated { .. })
                && permitted.is_some_and(|names| !names.contains(&self.name))
        };
        if let Some(sealed) = self.superclass.iter().chain(&self.interfaces).find(is_sealed_against)
        {
            return Some(format!("cannot inherit from sealed class {sealed:?}"));
        }
        match self.superclass {
            Some(parent) if parent.is_interface() => {
                Some(format!("has interface {parent:?} as super class"))
            }
            Some(parent) if parent.access & access::FINAL != 0 => {
                Some(format!("cannot inherit from final class {parent:?}"))
            }
            _ => {
                let class = self.interfaces.iter().find(|it| !it.is_interface())?;
                Some(format!("can not implement {class:?}, because it is not an interface"))
            }
        }
    }

    /// Each interface after its own superinterfaces: the order of initialisation (JVMS 5.5).
    fn gather_interfaces(&self) -> Box<[ClassRef]> {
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

    /// Whether it has an initialiser, or a supertype that is initialised with it has.
    fn has_initializers(&self) -> bool {
        let Some(file) = &self.file else { return false };
        let inherits = || {
            self.superclass.is_some_and(|parent| parent.needs_initialization)
                || self
                    .all_interfaces
                    .iter()
                    .any(|it| it.needs_initialization && it.has_default_method())
        };
        file.methods.iter().any(|method| method.name == "<clinit>")
            || !self.is_interface() && inherits()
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

fn method(
    class: ClassRef,
    slot: usize,
    member: &'static Member,
    roles: Roles,
    first_id: usize,
) -> Method {
    Method {
        id: (first_id + slot) as u32,
        class: class.identity(),
        source: class,
        slot: slot as u16,
        name: member.name,
        descriptor: member.descriptor,
        access: member.access,
        member,
        roles,
        target: OnceLock::new(),
        body: OnceLock::new(),
    }
}
