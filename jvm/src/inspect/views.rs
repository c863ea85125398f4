//! What an object shows. The user's show their fields; those of the JDK show what they mean to
//! their user, so that a list is its elements and the class library's insides stay out.

use std::borrow::Cow;

use classfile::access;
use classfile::descriptor::BasicType;

use super::literals::{LONGEST_TEXT, quote};
use crate::objects::arrays::element_offset;
use crate::{ClassRef, Field, FieldRef, Ref, Value, Vm};

/// How many elements of an array or a collection are recorded.
pub const MAX_ELEMENTS: usize = 1000;

/// The classes of the JDK whose fields are worth reading as they are.
const TRANSPARENT: [&str; 8] = [
    "java/util/concurrent/atomic/",
    "java/util/concurrent/Executors$",
    "java/util/concurrent/CompletableFuture",
    "java/util/Collections$",
    "java/util/ImmutableCollections$",
    "java/util/AbstractMap$",
    "java/util/Optional",
    "java/time/",
];

/// The name of a value, and the fields that lead to it.
type Detail = (&'static str, &'static [&'static str]);

/// The classes of the JDK that show a few values.
const SUMMARIES: [(&str, &[Detail]); 11] = [
    ("java/lang/Thread", &[("name", &["name"])]),
    ("java/lang/Enum", &[("name", &["name"])]),
    ("java/lang/Throwable", &[("message", &["detailMessage"])]),
    ("java/lang/ref/Reference", &[("referent", &["referent"])]),
    ("java/util/concurrent/locks/ReentrantLock", &[("holds", &["sync", "state"])]),
    ("java/util/concurrent/locks/AbstractQueuedSynchronizer", &[("state", &["state"])]),
    ("java/util/concurrent/CountDownLatch", &[("count", &["sync", "state"])]),
    ("java/util/concurrent/Semaphore", &[("permits", &["sync", "state"])]),
    ("java/util/concurrent/CyclicBarrier", &[("parties", &["parties"]), ("missing", &["count"])]),
    ("java/util/concurrent/FutureTask", &[("state", &["state"]), ("outcome", &["outcome"])]),
    (
        "java/util/concurrent/ThreadPoolExecutor",
        &[("workers", &["workers", "map", "size"]), ("queue", &["workQueue"])],
    ),
];

pub(super) struct View {
    pub slots: Vec<(Slot, Content)>,
    /// The objects that were read for it.
    pub parts: Vec<Ref>,
    /// The thread that holds it.
    pub holder: Ref,
}

#[derive(PartialEq)]
pub(super) enum Slot {
    Field(Cow<'static, str>),
    Index(usize),
    Entry(Ref),
}

#[derive(PartialEq)]
pub(super) enum Content {
    Register(BasicType, u64),
    Text(String),
}

/// Makes a view. An object may be in the middle of a change, or ruined by a race, so nothing is
/// taken for granted: what is missing reads as zero.
pub(super) struct Viewer<'a> {
    pub vm: &'a Vm,
    pub view: View,
}

impl View {
    pub fn of(vm: &Vm, object: Ref) -> Self {
        let holder = vm.monitor(object).0.map_or(Ref::NULL, |it| vm.threads[it].status.object);
        let mut viewer =
            Viewer { vm, view: Self { slots: Vec::new(), parts: vec![object], holder } };
        let class = vm.class_of(object);
        if class.is_array() {
            viewer.array(object);
        } else if class == vm.program.core().class {
            let mirrored = vm.mirrored_class(object);
            let statics = mirrored.fields().iter().filter(|it| is_shown_static(it));
            viewer.fields(object, statics.filter(|_| !mirrored.is_system));
        } else {
            let is_open = |class: &ClassRef| {
                !class.is_system || TRANSPARENT.iter().any(|it| class.name.starts_with(it))
            };
            let mut classes: Vec<_> = class.lineage().filter(is_open).collect();
            classes.reverse();
            let fields = classes.into_iter().flat_map(|class| class.fields());
            viewer.fields(object, fields.filter(|field| !field.is_static()));
            viewer.library_object(object);
        }
        viewer.view
    }
}

pub(super) fn has_statics_to_show(class: ClassRef) -> bool {
    let is_variable = |field: &Field| field.member.attributes.get("ConstantValue").is_none();
    class.is_user_code && class.fields().iter().any(|it| is_shown_static(it) && is_variable(it))
}

fn is_shown_static(field: &Field) -> bool {
    field.is_static() && field.access & (access::SYNTHETIC | access::ENUM) == 0
}

impl Viewer<'_> {
    pub fn add(&mut self, name: &'static str, content: Content) {
        self.view.slots.push((Slot::Field(name.into()), content));
    }

    pub fn add_count(&mut self, name: &'static str, count: usize) {
        self.add(name, Content::Register(BasicType::Int, count as u64));
    }

    pub fn note_cut(&mut self) {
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
    fn read(&mut self, object: Ref, name: &str) -> Option<(BasicType, u64)> {
        let class = self.vm.class_of(object.non_null().ok()?);
        let mut fields = class.lineage().filter(|it| it.is_system).flat_map(|it| it.fields());
        let field = fields.find(|field| field.name == name && !field.is_static())?;
        self.note_part(object);
        Some((field.basic_type, self.vm.read_field(object, field)))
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
                true => format!("{}${}", crate::check::simple_name(field.class), field.name).into(),
                false => field.name.into(),
            };
            let content = Content::Register(field.basic_type, self.vm.read_field(holder, field));
            self.view.slots.push((Slot::Field(name), content));
        }
    }

    fn array(&mut self, array: Ref) {
        let (length, of) = (self.vm.array_length(array), self.vm.element_type(array));
        self.add_count("length", length);
        for index in 0..length.min(MAX_ELEMENTS) {
            let bits = self.vm.read_bytes(array, element_offset(index, of), of);
            self.view.slots.push((Slot::Index(index), Content::Register(of, bits)));
        }
        if length > MAX_ELEMENTS {
            self.note_cut();
        }
    }

    fn library_object(&mut self, object: Ref) {
        let class = self.vm.class_of(object);
        let summaries = SUMMARIES.iter().filter(|summary| class.extends(summary.0));
        for &(name, path) in summaries.flat_map(|summary| summary.1) {
            let (last, way) = path.split_last().expect("a path has a field");
            let holder = way.iter().fold(object, |holder, field| self.reference(holder, field));
            if let Some((of, bits)) = self.read(holder, last) {
                self.add(name, Content::Register(of, bits));
            }
        }
        if class.name.starts_with("java/util/concurrent/locks/Reentrant")
            || class.extends("java/util/concurrent/locks/ReentrantLock")
        {
            self.lock(object);
        } else if class.extends("java/lang/AbstractStringBuilder") {
            self.string_builder(object);
        } else {
            self.collection(object);
        }
    }

    fn lock(&mut self, lock: Ref) {
        let name = self.vm.class_of(lock).name;
        let sync = if name.ends_with("Sync") { lock } else { self.reference(lock, "sync") };
        let owner = self.reference(sync, "exclusiveOwnerThread");
        if !owner.is_null() && !name.ends_with("$ReadLock") {
            self.view.holder = owner;
        }
        if name.contains("ReadWriteLock") {
            // The high half of the state counts the readers. It is an `int` up to JDK 24.
            let readers = match self.read(sync, "state") {
                Some((BasicType::Long, state)) => state >> 32,
                state => state.map_or(0, |(_, state)| state >> 16),
            };
            self.add_count("readers", readers as usize);
        }
    }

    fn string_builder(&mut self, builder: Ref) {
        let (value, count) = (self.reference(builder, "value"), self.count(builder, "count"));
        let bytes = if self.length(value) == 0 { &[] } else { self.vm.array_bytes(value) };
        let units = bytes.chunks_exact(1 + self.count(builder, "coder").min(1));
        let unit = |bytes: &[u8]| u16::from_le_bytes([bytes[0], *bytes.get(1).unwrap_or(&0)]);
        let text: Vec<u16> = units.take(count.min(LONGEST_TEXT + 1)).map(unit).collect();
        self.add("text", Content::Text(quote(&text, '"')));
    }
}
