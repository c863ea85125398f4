//! Names objects, locations and values as the user's code does.

mod paths;
mod sightings;

use classfile::descriptor::BasicType;
use execution::TestRun;
use paths::{Path, Paths};
use rustc_hash::FxHashMap;
pub(crate) use sightings::{Sightings, receiver_of_call};
use vm::{ARRAY_BASE_OFFSET, ClassRef, Ref, Value, Vm};

use crate::literals::literal;
use crate::vocabulary::Vocabulary;

/// In characters.
const LONGEST_LITERAL: usize = 40;

/// A field or an element: its object, and its offset in bytes.
pub(crate) type Slot = (Ref, u32);

/// The content of a register.
pub(crate) type Datum = (BasicType, u64);

/// No two objects get the same name, unless one is a part of the other.
#[derive(Clone)]
pub(crate) struct Names {
    pub setting: Setting,
    paths: Paths,
    /// The known objects that are locks of the library.
    locks: Vec<Ref>,
    given: FxHashMap<Ref, String>,
    /// How many objects have asked for each name.
    claims: FxHashMap<String, usize>,
}

/// What names depend on, beside the execution.
#[derive(Clone)]
pub(crate) struct Setting {
    pub vocabulary: &'static Vocabulary,
    pub test: Option<TestRun>,
}

impl Setting {
    /// The members of this class need no qualifier.
    fn is_main_class(&self, vm: &Vm, class: ClassRef) -> bool {
        match &self.test {
            Some(test) => (self.vocabulary.is_declared_in)(test.id(), &class.java_name()),
            None => class.java_name() == vm.launch().main_class,
        }
    }
}

impl Names {
    /// The names follow the objects as they lie now, so this should come at the end of an execution.
    pub fn new(vm: &Vm, setting: Setting, mut sightings: Sightings) -> Self {
        sightings.add_live_variables(vm);
        let paths = Paths::find(vm, &setting, &sightings);
        let is_lock = |&object: &Ref| (setting.vocabulary.owner)(vm, object).is_some();
        let locks = paths.objects().iter().copied().filter(is_lock).collect();
        Self { setting, paths, locks, given: FxHashMap::default(), claims: FxHashMap::default() }
    }

    /// An expression such as `forks[2]`, or else a class and a number such as `Node#1`.
    pub fn object(&mut self, vm: &Vm, object: Ref) -> String {
        if let Some(given) = self.given.get(&object) {
            return given.clone();
        }
        let name = self.coin(vm, object);
        self.given.insert(object, name.clone());
        name
    }

    /// A name for an object that has been collected.
    pub fn of_garbage(&mut self, kind: &str) -> String {
        format!("{kind}#{}", self.count_claim(kind))
    }

    pub fn value(&mut self, vm: &Vm, (of, bits): Datum) -> String {
        let Some(text) = literal(vm, of, bits) else {
            let object = Ref::from_register(bits);
            let is_lambda = vm.class_of(object).is_hidden() && self.paths.get(object).is_none();
            return if is_lambda { "<lambda>".to_owned() } else { self.object(vm, object) };
        };
        match text.char_indices().nth(LONGEST_LITERAL).filter(|_| text.starts_with('"')) {
            Some((end, _)) => format!("{}...\"", &text[..end]),
            None => text,
        }
    }

    pub fn slot(&mut self, vm: &Vm, (holder, offset): Slot) -> String {
        if let Some(component) = vm.class_of(holder).component {
            let position =
                (offset as usize - ARRAY_BASE_OFFSET as usize) / component.basic_type.size();
            return format!("{}[{position}]", self.object(vm, holder));
        }
        let Some(field) = vm.field_at(holder, offset as usize) else {
            return self.object(vm, holder);
        };
        let class = if field.is_static() { field.class } else { vm.class_of(holder) };
        // A captured variable is known by its own name.
        let name = field.name.trim_start_matches("val$");
        match field.is_static() || self.paths.is_sole_nameless(vm, holder) {
            true if self.setting.is_main_class(vm, class) || name != field.name => name.to_owned(),
            true => format!("{}.{name}", class.simple_name()),
            false => format!("{}.{name}", self.object(vm, holder)),
        }
    }

    /// The object that the user knows this one as a part of, or else itself.
    pub fn whole(&self, object: Ref) -> Ref {
        match self.paths.get(object) {
            Some(Path::Part(whole, _)) => self.whole(whole),
            _ => object,
        }
    }

    /// Whether the user's code has a way to the object that a name can follow.
    pub fn knows(&self, object: Ref) -> bool {
        self.paths.is_users(object)
    }

    pub fn locks(&self) -> &[Ref] {
        &self.locks
    }

    fn coin(&mut self, vm: &Vm, object: Ref) -> String {
        let (class, core) = (vm.class_of(object), vm.program.core());
        if class.is_subtype_of(core.thread) && !vm.raw_get::<Ref>(object, "name").is_null() {
            return vm.name_of_thread(object);
        }
        // Whatever variables hold such an object, it is its value that makes them hold the same.
        let datum = (BasicType::Reference, object.to_register());
        if literal(vm, datum.0, datum.1).is_some() {
            let value = self.value(vm, datum);
            let is_box =
                class != core.string && class != core.class && !class.extends("java/lang/Enum");
            return self.claim(if is_box {
                format!("{}({value})", class.simple_name())
            } else {
                value
            });
        }
        match self.paths.get(object) {
            Some(Path::Variable(name)) => self.claim(name.to_owned()),
            Some(Path::Slot(slot)) => {
                let name = self.slot(vm, slot);
                self.claim(name)
            }
            Some(Path::Part(whole, suffix)) => self.object(vm, whole) + suffix,
            Some(Path::Nameless) | None => {
                let kind = match (self.setting.vocabulary.kind)(class) {
                    Some(kind) => kind.to_owned(),
                    None => class.simple_name(),
                };
                format!("{kind}#{}", self.count_claim(&kind))
            }
        }
    }

    fn claim(&mut self, name: String) -> String {
        match self.count_claim(&name) {
            1 => name,
            number => format!("{name}#{number}"),
        }
    }

    fn count_claim(&mut self, name: &str) -> usize {
        let claims = self.claims.entry(name.to_owned()).or_default();
        *claims += 1;
        *claims
    }
}
