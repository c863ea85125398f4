//! Finds, for each object that the user's code can reach, the way that makes the best name.

use classfile::access;
use classfile::descriptor::BasicType;
use rustc_hash::{FxHashMap, FxHashSet};
use vm::{Ref, Value, Vm, element_offset};

use super::sightings::Sightings;
use super::{Setting, Slot};
use crate::focus::Focus;

/// How many fields and elements a name may go through.
const MAX_HOPS: usize = 3;
/// How many objects one variable or static field may give names to, and all of them together.
const MAX_OBJECTS_OF_A_ROOT: usize = 5_000;
const MAX_OBJECTS: usize = 200_000;

#[derive(Clone, Copy)]
pub(super) enum Path {
    Variable(&'static str),
    Slot(Slot),
    /// It is inside an object of the library, and has that one's name with a suffix.
    Part(Ref, &'static str),
    /// It has no name of its own, but what it holds is named after it.
    Nameless,
}

#[derive(Clone, Default)]
pub(super) struct Paths {
    paths: FxHashMap<Ref, Path>,
    /// In an order that does not depend on addresses.
    objects: Vec<Ref>,
    /// Those that only the fields of a library lead to.
    inside_libraries: FxHashSet<Ref>,
    /// How many of them each class has, by its id.
    instances: FxHashMap<u32, usize>,
}

impl Paths {
    /// Static fields come first, then the fields of the main class's instance, then variables.
    pub fn find(vm: &Vm, setting: &Setting, sightings: &Sightings) -> Self {
        let mut classes: Vec<_> = vm.program.classes.iter().map(|(_, class)| class).collect();
        classes.retain(|class| class.is_user_code);
        classes.sort_by_cached_key(|class| (!setting.is_main_class(vm, class), class.name));
        let mirrors = classes.iter().filter_map(|class| class.mirror.get().copied());
        let statics = mirrors
            .filter(|&it| vm.state.heap.has(it))
            .flat_map(|it| held(vm, setting, sightings, Focus::User, it));

        // A field that may change says only which object is current, as in `turn = left`.
        let is_name = |&(object, path): &(Ref, Path)| {
            let Path::Slot((mirror, offset)) = path else { return true };
            let field = vm.field_at(mirror, offset as usize);
            !sightings.is_declared(object) || field.is_some_and(|it| it.access & access::FINAL != 0)
        };

        let is_main = |object: Ref| setting.is_main_class(vm, vm.class_of(object));
        let mut variables = sightings.variables();
        variables.sort_by_cached_key(|&(object, name)| name != "this" || !is_main(object));
        let variables = variables.into_iter().map(|(object, name)| {
            (object, if name == "this" { Path::Nameless } else { Path::Variable(name) })
        });
        let others = sightings.receivers.iter().copied().chain(objects_in_users_frames(vm));

        let mut paths = Self::default();
        let roots =
            statics.filter(is_name).chain(variables).chain(others.map(|it| (it, Path::Nameless)));
        paths.spread(vm, setting, sightings, Focus::User, roots.collect());

        let known = paths.objects.len();
        let holders = paths.objects.iter().filter(|&&it| vm.class_of(it).is_library());
        let insides = holders.flat_map(|&it| held(vm, setting, sightings, Focus::Libraries, it));
        paths.spread(vm, setting, sightings, Focus::Libraries, insides.collect());
        paths.inside_libraries.extend(&paths.objects[known..]);
        paths
    }

    pub fn get(&self, object: Ref) -> Option<Path> {
        self.paths.get(&object).copied()
    }

    pub fn is_users(&self, object: Ref) -> bool {
        self.paths.contains_key(&object) && !self.inside_libraries.contains(&object)
    }

    pub fn objects(&self) -> &[Ref] {
        &self.objects
    }

    /// Whether the name of its class is enough to tell which object is meant.
    pub fn is_sole_nameless(&self, vm: &Vm, object: Ref) -> bool {
        let class = vm.class_of(object);
        matches!(self.get(object), Some(Path::Nameless))
            && !class.is_subtype_of(vm.program.core().thread)
            && self.instances[&class.id] == 1
    }

    fn spread(
        &mut self,
        vm: &Vm,
        setting: &Setting,
        sightings: &Sightings,
        focus: Focus,
        roots: Vec<(Ref, Path)>,
    ) {
        // What a static field holds is named after that field, however else it can be reached.
        let statics = roots.iter().filter(|(_, path)| matches!(path, Path::Slot(_)));
        let statics: FxHashSet<Ref> = statics.map(|root| root.0).collect();
        for root in roots {
            let limit = MAX_OBJECTS.min(self.objects.len() + MAX_OBJECTS_OF_A_ROOT);
            let mut queue = std::collections::VecDeque::from([(root, 0)]);
            while let Some(((object, path), hops)) = queue.pop_front() {
                if self.objects.len() >= limit {
                    break;
                } else if self.paths.contains_key(&object) {
                    continue;
                }
                self.paths.insert(object, path);
                self.objects.push(object);
                *self.instances.entry(vm.class_of(object).id).or_default() += 1;
                for (inner, path) in held(vm, setting, sightings, focus, object) {
                    let hops = hops + usize::from(!matches!(path, Path::Part(..)));
                    if hops <= MAX_HOPS && !statics.contains(&inner) {
                        queue.push_back(((inner, path), hops));
                    }
                }
            }
        }
    }
}

/// What an object holds in slots that have kept their content, and its parts.
fn held(
    vm: &Vm,
    setting: &Setting,
    sightings: &Sightings,
    focus: Focus,
    holder: Ref,
) -> Vec<(Ref, Path)> {
    let class = vm.class_of(holder);
    let slots: Vec<(u32, Ref)> = match class.component {
        Some(component) if component.basic_type == BasicType::Reference => {
            let positions = 0..vm.array_length(holder).min(MAX_OBJECTS_OF_A_ROOT);
            let offset = |position| element_offset(position, BasicType::Reference) as u32;
            positions.map(|position| (offset(position), vm.raw_element(holder, position))).collect()
        }
        Some(_) => Vec::new(),
        None => {
            let is_mirror = class == vm.program.core().class;
            let classes = match is_mirror {
                true => vec![vm.mirrored_class(holder)],
                false => class.lineage().collect(),
            };
            let fields = classes.into_iter().filter(|it| focus.has(it)).flat_map(|it| it.fields());
            let named = fields.filter(|field| {
                field.is_static() == is_mirror
                    && field.basic_type == BasicType::Reference
                    && (field.class.is_user_code || field.is_final())
                    && (field.access & access::SYNTHETIC == 0 || field.name.starts_with("val$"))
            });
            named.map(|it| (it.word * 4, Ref::from_register(vm.raw_read(holder, it)))).collect()
        }
    };
    let kept =
        slots.into_iter().filter(|&(offset, _)| !sightings.written.contains(&(holder, offset)));
    // The way along a linked structure would give names such as `head.next.next`.
    let kept = kept.filter(|&(_, object)| {
        object.is_null() || vm.class_of(object) != class || !sightings.is_moving(object)
    });
    let parts = (setting.vocabulary.parts)(vm, holder);
    (kept.map(|(offset, object)| (object, Path::Slot((holder, offset)))))
        .chain(parts.into_iter().map(|(part, suffix)| (part, Path::Part(holder, suffix))))
        .filter(|(object, _)| !object.is_null())
        .collect()
}

/// Without a table of variables, this is all that the user's frames tell.
fn objects_in_users_frames(vm: &Vm) -> Vec<Ref> {
    let mut objects = Vec::new();
    for stack in vm.state.threads.iter().map(|thread| &thread.stack) {
        for (depth, frame) in stack.frames.iter().enumerate() {
            if frame.body.method.class.is_user_code {
                stack.for_each_reference(depth, |object| objects.push(object));
            }
        }
    }
    objects.retain(|object| !object.is_null());
    // These may hold the others.
    objects.sort_by_key(|&object| !vm.class_of(object).is_user_code);
    objects
}
