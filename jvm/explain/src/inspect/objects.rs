//! Follows the objects that the user's code can reach. The heap says which it has written, so a
//! step costs what it changes.

use std::collections::VecDeque;

use classfile::descriptor::BasicType;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use vm::{ClassRef, Initialization, Ref, Vm, header};

use super::history::History;
use super::recording::{Cell, Key, Object, ObjectId, Value};
use super::threads::Threads;
use crate::literals::literal;
use crate::views::{Content, Slot, View, has_statics_to_show};
use crate::vocabulary::Vocabulary;

/// Further objects show as their class alone.
const MAX_OBJECTS: usize = 200_000;

/// With their names, their histories and the tables that find them.
const BYTES_PER_OBJECT: usize = 400;
pub(super) const BYTES_PER_CELL: usize = 200;
const BYTES_PER_VALUE: usize = 64;

/// The most fields and indexes in a name.
const LONGEST_PATH: usize = 3;

#[derive(Default)]
pub(super) struct Objects {
    /// The step that changes are noted for.
    pub step: u32,
    /// About how much memory they take, and how much leaves no room for further objects.
    pub bytes: usize,
    room: usize,
    all: Vec<Object>,
    followed: Vec<Followed>,
    ids: FxHashMap<Ref, ObjectId>,
    /// The objects whose view an object of the VM is part of, as an array is of its list's.
    wholes: FxHashMap<Ref, SmallVec<[ObjectId; 1]>>,
    stale: VecDeque<ObjectId>,
    counts: FxHashMap<String, usize>,
    classes_seen: usize,
    /// The user's classes that have statics, but that this execution has not yet used.
    unused_classes: Vec<ClassRef>,
}

struct Followed {
    /// Null once it has been collected.
    object: Ref,
    is_stale: bool,
    /// The last view, with the position of each slot's cell.
    shown: Vec<(Slot, Content, usize)>,
    parts: Vec<Ref>,
    /// The positions of the cells, once the slots have changed their order.
    positions: Option<FxHashMap<Key, usize>>,
    origin: Option<Origin>,
}

/// Where an object was first seen.
pub(super) enum Origin {
    Local(String),
    Cell(ObjectId, usize),
}

impl Objects {
    pub fn within(room: usize) -> Self {
        Self { room, ..Self::default() }
    }

    /// The value of a register.
    pub fn value(&mut self, vm: &Vm, of: BasicType, bits: u64) -> Value {
        let object = Ref(bits as u32);
        self.bytes += BYTES_PER_VALUE;
        let text = match literal(vm, of, bits) {
            Some(text) => text,
            None => match self.object(vm, object) {
                Some(id) => return Value::Object(id),
                None => format!("{} (not recorded)", vm.class_of(object).simple_name()),
            },
        };
        self.bytes += text.len();
        Value::Literal(text.into())
    }

    /// Follows an object from now on, unless it is null or there are too many.
    pub fn object(&mut self, vm: &Vm, object: Ref) -> Option<ObjectId> {
        if let Some(&known) = self.ids.get(&object) {
            return Some(known);
        }
        if object.is_null() || self.all.len() >= MAX_OBJECTS || self.bytes > self.room {
            return None;
        }
        self.bytes += BYTES_PER_OBJECT;
        let (id, class) = (self.all.len(), vm.class_of(object));
        let mirrored = (class == vm.program.core().class).then(|| vm.mirrored_class(object));
        let label = match (mirrored, literal(vm, BasicType::Reference, object.0.into())) {
            (Some(mirrored), _) => format!("class {}", mirrored.simple_name()),
            (None, Some(literal)) => literal,
            (None, None) => self.next_label(class),
        };
        self.all.push(Object {
            label,
            name: None,
            statics_of: mirrored.map(|class| class.java_name()),
            since: self.step as usize,
            holder: History::default(),
            cells: Vec::new(),
        });
        let (shown, parts) = (Vec::new(), Vec::new());
        let followed =
            Followed { object, is_stale: true, shown, parts, positions: None, origin: None };
        self.followed.push(followed);
        self.ids.insert(object, id);
        self.stale.push_back(id);
        Some(id)
    }

    /// What the user knows an object as: a lock, and not the synchronizer inside it.
    pub fn whole_of(&self, part: Ref) -> Option<ObjectId> {
        let whole = self.wholes.get(&part).and_then(|wholes| wholes.first());
        self.ids.get(&part).or(whole).copied()
    }

    pub fn note_origin(&mut self, value: &Value, origin: impl FnOnce() -> Origin) {
        let &Value::Object(id) = value else { return };
        if self.followed[id].origin.is_none() {
            self.followed[id].origin = match origin() {
                Origin::Local(name) if name == "this" => None,
                origin => Some(origin),
            };
        }
    }

    /// Takes down the objects that are new or have been written.
    pub fn update(&mut self, vm: &mut Vm, vocabulary: &Vocabulary, threads: &Threads) {
        self.follow_used_classes(vm);
        for part in vm.state.heap.take_touched() {
            for &id in self.wholes.get(&part).into_iter().flatten() {
                if !std::mem::replace(&mut self.followed[id].is_stale, true) {
                    self.stale.push_back(id);
                }
            }
            vm.state.heap.track(part);
        }
        while let Some(id) = self.stale.pop_front() {
            self.followed[id].is_stale = false;
            if self.followed[id].object.is_null() {
                continue;
            }
            let View { slots, parts, holder } =
                View::of(vm, self.followed[id].object, vocabulary.is_transparent, vocabulary.show);
            self.all[id].holder.set(self.step, threads.id_of_object(holder));
            self.update_cells(vm, id, slots);
            let earlier = std::mem::take(&mut self.followed[id].parts);
            for (position, &part) in parts.iter().enumerate() {
                if earlier.get(position) != Some(&part) {
                    let wholes = self.wholes.entry(part).or_default();
                    wholes.extend((!wholes.contains(&id)).then_some(id));
                }
                vm.state.heap.track(part);
            }
            self.followed[id].parts = parts;
        }
    }

    /// To be called after a collection, before any address is used again.
    pub fn forget_freed(&mut self, vm: &Vm) {
        self.wholes.retain(|&part, _| vm.state.heap.has(part));
        self.ids.retain(|&object, &mut id| {
            if !vm.state.heap.has(object) {
                (self.followed[id].object, self.followed[id].shown) = (Ref::NULL, Vec::new());
            }
            vm.state.heap.has(object)
        });
    }

    pub fn finish(mut self) -> Vec<Object> {
        for id in 0..self.all.len() {
            let name = self.name(id, LONGEST_PATH);
            self.all[id].name = name.filter(|_| self.all[id].statics_of.is_none());
        }
        self.all
    }

    fn name(&self, id: ObjectId, length: usize) -> Option<String> {
        if self.all[id].statics_of.is_some() {
            return self.all[id].label.strip_prefix("class ").map(str::to_owned);
        }
        match *self.followed[id].origin.as_ref()? {
            Origin::Local(ref name) => Some(name.clone()),
            Origin::Cell(holder, cell) => {
                let of_holder = self.name(holder, length.checked_sub(1)?);
                let of_holder = of_holder.as_ref().unwrap_or(&self.all[holder].label);
                Some(match &self.all[holder].cells[cell].key {
                    Key::Name(field) => format!("{of_holder}.{field}"),
                    Key::Index(index) => format!("{of_holder}[{index}]"),
                    Key::Entry { of: Value::Literal(key) } => format!("{of_holder}[{key}]"),
                    Key::Entry { .. } => return None,
                })
            }
        }
    }

    fn next_label(&mut self, class: ClassRef) -> String {
        let kind = class.simple_name();
        let count = self.counts.entry(kind.clone()).or_default();
        *count += 1;
        format!("{kind}#{count}")
    }

    fn follow_used_classes(&mut self, vm: &Vm) {
        while let Some(&class) = vm.program.classes.get(self.classes_seen) {
            self.classes_seen += 1;
            self.unused_classes.extend(has_statics_to_show(class).then_some(class));
        }
        let mut unused = std::mem::take(&mut self.unused_classes);
        unused.retain(|class| {
            let used = class.mirror.get().copied().filter(|&mirror| {
                vm.state.heap.has(mirror)
                    && (!class.needs_initialization
                        || vm.state.heap.word(mirror, header::INITIALIZATION)
                            != Initialization::Pending.to_word())
            });
            used.inspect(|&mirror| _ = self.object(vm, mirror)).is_none()
        });
        self.unused_classes = unused;
    }

    fn update_cells(&mut self, vm: &Vm, id: ObjectId, slots: Vec<(Slot, Content)>) {
        let earlier = std::mem::take(&mut self.followed[id].shown);
        for (position, (slot, _, cell)) in earlier.iter().enumerate() {
            if slots.get(position).is_none_or(|now| now.0 != *slot) {
                self.all[id].cells[*cell].value.set(self.step, Value::Absent);
            }
        }
        let is_first = self.all[id].cells.is_empty();
        let mut shown = Vec::with_capacity(slots.len());
        for (position, (slot, content)) in slots.into_iter().enumerate() {
            let before = earlier.get(position).filter(|before| before.0 == slot);
            let cell = before.map_or_else(|| self.cell_for(vm, id, &slot, is_first), |it| it.2);
            if before.is_none_or(|before| before.1 != content) {
                let value = match &content {
                    &Content::Register(of, bits) => self.value(vm, of, bits),
                    Content::Text(text) => Value::Literal(text.as_str().into()),
                };
                self.note_origin(&value, || Origin::Cell(id, cell));
                self.all[id].cells[cell].value.set(self.step, value);
            }
            shown.push((slot, content, cell));
        }
        self.followed[id].shown = shown;
    }

    fn cell_for(&mut self, vm: &Vm, id: ObjectId, slot: &Slot, is_first: bool) -> usize {
        let key = match slot {
            Slot::Field(name) => Key::Name(name.to_string()),
            &Slot::Index(index) => Key::Index(index),
            Slot::Entry(key) => {
                Key::Entry { of: self.value(vm, BasicType::Reference, key.0.into()) }
            }
        };
        let cells = &mut self.all[id].cells;
        let mut position = cells.len();
        if !is_first {
            let known = || cells.iter().enumerate().map(|(at, it)| (it.key.clone(), at)).collect();
            let positions = self.followed[id].positions.get_or_insert_with(known);
            position = *positions.entry(key.clone()).or_insert(position);
        }
        if position == cells.len() {
            cells.push(Cell::new(key));
            self.bytes += BYTES_PER_CELL;
        }
        position
    }
}
