//! What an object shows. The user's show their fields; those of the JDK show what they mean to
//! their user, so that a list is its elements and the class library's insides stay out.

use std::borrow::Cow;

use classfile::access;
use classfile::descriptor::BasicType;
use vm::{Class, ClassRef, Field, FieldRef, Ref, Value, Vm, element_offset};

use crate::literals::{LONGEST_TEXT, quote};

/// How many elements of an array or a collection are recorded.
pub const MAX_ELEMENTS: usize = 1000;

pub(crate) struct View {
    pub slots: Vec<(Slot, Content)>,
    /// The objects that were read for it.
    pub parts: Vec<Ref>,
    /// The thread that holds it.
    pub holder: Ref,
    /// The thread that runs it, if it is a task.
    pub runner: Ref,
}

#[derive(PartialEq)]
pub(crate) enum Slot {
    Field(Cow<'static, str>),
    Index(usize),
    Entry(Ref),
}

#[derive(PartialEq)]
pub(crate) enum Content {
    Register(BasicType, u64),
    Text(String),
}

/// Makes a view. An object may be in the middle of a change, or ruined by a race, so nothing is
/// taken for granted: what is missing reads as zero.
pub struct Viewer<'a> {
    pub vm: &'a Vm,
    view: View,
}

impl View {
    /// `show` adds what an object of the library means, and `is_transparent` picks the JDK's classes
    /// that show their fields.
    pub fn of(
        vm: &Vm,
        object: Ref,
        is_transparent: fn(&Class) -> bool,
        show: fn(&mut Viewer<'_>, Ref),
    ) -> Self {
        let holder =
            vm.monitor(object).0.map_or(Ref::NULL, |it| vm.state.threads[it].status.object);
        let view = Self { slots: Vec::new(), parts: vec![object], holder, runner: Ref::NULL };
        let mut viewer = Viewer { vm, view };
        let class = vm.class_of(object);
        if class.is_array() {
            viewer.array(object);
        } else if class == vm.program.core().class {
            let mirrored = vm.mirrored_class(object);
            let statics = mirrored.fields().iter().filter(|it| is_shown_static(it));
            viewer.fields(object, statics.filter(|_| !mirrored.is_system));
        } else {
            let is_open = |class: &ClassRef| !class.is_system || is_transparent(class);
            let mut classes: Vec<_> = class.lineage().filter(is_open).collect();
            classes.reverse();
            let fields = classes.into_iter().flat_map(|class| class.fields());
            viewer.fields(object, fields.filter(|field| !field.is_static()));
            show(&mut viewer, object);
        }
        viewer.view
    }
}

pub(crate) fn has_statics_to_show(class: ClassRef) -> bool {
    let is_variable = |field: &Field| field.member.attributes.get("ConstantValue").is_none();
    class.is_user_code && class.fields().iter().any(|it| is_shown_static(it) && is_variable(it))
}

fn is_shown_static(field: &Field) -> bool {
    field.is_static() && field.access & (access::SYNTHETIC | access::ENUM) == 0
}

impl Viewer<'_> {
    pub fn add_register(&mut self, name: &'static str, of: BasicType, bits: u64) {
        self.add(name, Content::Register(of, bits));
    }

    /// `text` is in UTF-16. Only its beginning is read.
    pub fn add_text(&mut self, name: &'static str, text: impl Iterator<Item = u16>) {
        self.add(name, Content::Text(quote(&Vec::from_iter(text.take(LONGEST_TEXT + 1)), '"')));
    }

    /// The elements of a collection, or its keys with their values. One more than [`MAX_ELEMENTS`]
    /// tells that there are more.
    pub fn add_items(&mut self, items: &[(Ref, Option<Ref>)]) {
        if items.len() <= MAX_ELEMENTS {
            self.add_count("size", items.len());
        }
        for (index, &(element, value)) in items.iter().take(MAX_ELEMENTS).enumerate() {
            let slot = if value.is_some() { Slot::Entry(element) } else { Slot::Index(index) };
            let bits = value.unwrap_or(element).to_register();
            self.view.slots.push((slot, Content::Register(BasicType::Reference, bits)));
        }
        if items.len() > MAX_ELEMENTS {
            self.note_cut();
        }
    }

    /// The object is a lock that this thread holds.
    pub fn set_holder(&mut self, thread: Ref) {
        self.view.holder = thread;
    }

    /// The object is a task that this thread runs.
    pub fn set_runner(&mut self, thread: Ref) {
        self.view.runner = thread;
    }

    fn add(&mut self, name: &'static str, content: Content) {
        self.view.slots.push((Slot::Field(name.into()), content));
    }

    pub fn add_count(&mut self, name: &'static str, count: usize) {
        self.add(name, Content::Register(BasicType::Int, count as u64));
    }

    fn note_cut(&mut self) {
        self.add("...", Content::Text(format!("only the first {MAX_ELEMENTS} are recorded")));
    }

    pub fn reference(&mut self, object: Ref, name: &str) -> Ref {
        match self.read(object, name) {
            Some((BasicType::Reference, bits)) => Ref::from_register(bits),
            _ => Ref::NULL,
        }
    }

    pub fn count(&mut self, object: Ref, name: &str) -> usize {
        self.read(object, name).map_or(0, |(_, bits)| i32::from_register(bits).max(0) as usize)
    }

    /// Of an array that is read for the view.
    pub fn length(&mut self, array: Ref) -> usize {
        if array.is_null() || !self.vm.class_of(array).is_array() {
            return 0;
        }
        self.note_part(array);
        self.vm.array_length(array)
    }

    /// A field that a class of the JDK declares.
    pub fn read(&mut self, object: Ref, name: &str) -> Option<(BasicType, u64)> {
        let class = self.vm.class_of(object.non_null().ok()?);
        let mut fields = class.lineage().filter(|it| it.is_system).flat_map(|it| it.fields());
        let field = fields.find(|field| field.name == name && !field.is_static())?;
        self.note_part(object);
        Some((field.basic_type, self.vm.raw_read(object, field)))
    }

    fn note_part(&mut self, part: Ref) {
        if self.view.parts.last() != Some(&part) {
            self.view.parts.push(part);
        }
    }

    fn fields(&mut self, holder: Ref, fields: impl Iterator<Item = FieldRef>) {
        for field in fields {
            let is_hiding = self.view.slots.iter().any(|it| it.0 == Slot::Field(field.name.into()));
            let name = match is_hiding {
                true => format!("{}${}", field.class.simple_name(), field.name).into(),
                false => field.name.into(),
            };
            let content = Content::Register(field.basic_type, self.vm.raw_read(holder, field));
            self.view.slots.push((Slot::Field(name), content));
        }
    }

    fn array(&mut self, array: Ref) {
        let (length, of) = (self.vm.array_length(array), self.vm.element_type(array));
        self.add_count("length", length);
        for index in 0..length.min(MAX_ELEMENTS) {
            let bits = self.vm.raw_read_at(array, element_offset(index, of), of);
            self.view.slots.push((Slot::Index(index), Content::Register(of, bits)));
        }
        if length > MAX_ELEMENTS {
            self.note_cut();
        }
    }
}
