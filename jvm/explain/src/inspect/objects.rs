//! Follows the objects that the user's code can reach. The heap says which it has written, so a
//! step costs what it changes.

use std::collections::VecDeque;

use classfile::descriptor::BasicType;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use vm::{Class, ClassRef, Initialization, Ref, Value as _, Vm, header};

use super::captures::field_name;
use super::history::History;
use super::recording::{Cell, Key, Object, ObjectId, Value};
use super::threads::Threads;
use crate::literals::literal;
use crate::narration::Narrator;
use crate::views::{Content, Slot, View, has_statics_to_show};
use crate::vocabulary::Vocabulary;

/// Further objects show as their class alone.
const MAX_OBJECTS: usize = 200_000;

/// With their names, their histories and the tables that find them.
const BYTES_PER_OBJECT: usize = 400;
pub(super) const BYTES_PER_CELL: usize = 200;
const BYTES_PER_VALUE: usize = 64;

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
    /// The cells that have been written since the last update.
    written: FxHashSet<(ObjectId, usize)>,
    /// The objects that hold statics, by the internal names of their classes.
    statics: FxHashMap<&'static str, ObjectId>,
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
        self.statics.extend(mirrored.map(|class| (class.name, id)));
        self.all.push(Object {
            name: String::new(),
            class: class.simple_name(),
            statics_of: mirrored.map(|class| class.java_name()),
            since: self.step as usize,
            holder: History::default(),
            runner: History::default(),
            cells: Vec::new(),
        });
        let (shown, parts) = (Vec::new(), Vec::new());
        self.followed.push(Followed { object, is_stale: true, shown, parts, positions: None });
        self.ids.insert(object, id);
        self.stale.push_back(id);
        Some(id)
    }

    /// What the user knows an object as: a lock, and not the synchronizer inside it.
    pub fn whole_of(&self, part: Ref) -> Option<ObjectId> {
        let whole = self.wholes.get(&part).and_then(|wholes| wholes.first());
        self.ids.get(&part).or(whole).copied()
    }

    /// The first of the objects that are followed to pass both tests.
    pub fn find(
        &self,
        vm: &Vm,
        is_of: fn(&Class) -> bool,
        is_it: impl Fn(Ref) -> bool,
    ) -> Option<Ref> {
        let mut all = self.followed.iter().map(|it| it.object).filter(|it| !it.is_null());
        all.find(|&object| is_of(vm.class_of(object)) && is_it(object))
    }

    pub fn note_write(&mut self, object: Ref, slot: &Slot) -> Option<()> {
        self.note_write_to(*self.ids.get(&object)?, slot)
    }

    pub fn note_static_write(&mut self, class: &str, field: &'static str) -> Option<()> {
        self.note_write_to(*self.statics.get(class)?, &Slot::Field(field.into()))
    }

    fn note_write_to(&mut self, id: ObjectId, slot: &Slot) -> Option<()> {
        let shown = &self.followed[id].shown;
        // An element is never before its index.
        let earliest = if let &Slot::Index(index) = slot { index } else { 0 };
        let &(.., cell) = shown.get(earliest..)?.iter().find(|it| it.0 == *slot)?;
        self.written.insert((id, cell));
        Some(())
    }

    /// A library has stored an element in a part of a collection that already held it there. Several
    /// cells may show that element, and then the part's index or its key must tell which is meant.
    pub fn note_rewrite_inside(&mut self, vm: &Vm, part: Ref, slot: &Slot, element: Ref) {
        let content = Content::Register(BasicType::Reference, element.to_register());
        let holds = |key: Ref| {
            let mut fields = vm.class_of(part).lineage().flat_map(|class| class.fields());
            fields.any(|it| {
                let is_reference = !it.is_static() && it.basic_type == BasicType::Reference;
                is_reference && vm.raw_read(part, it) == key.to_register()
            })
        };
        for &id in self.wholes.get(&part).into_iter().flatten() {
            let meant = self.followed[id].shown.iter().find(|shown| {
                shown.1 == content
                    && match shown.0 {
                        Slot::Entry(key) => holds(key),
                        Slot::Index(_) => shown.0 == *slot,
                        Slot::Field(_) => false,
                    }
            });
            self.written.extend(meant.map(|shown| (id, shown.2)));
        }
    }

    /// For a cell of a frame.
    pub fn mark_written(&mut self, cell: &mut Cell) {
        self.bytes += mark_written(cell, self.step);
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
            let View { slots, parts, holder, runner } =
                View::of(vm, self.followed[id].object, vocabulary.is_transparent, vocabulary.show);
            self.all[id].holder.set(self.step, threads.id_of_object(holder));
            self.all[id].runner.set(self.step, threads.id_of_object(runner));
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
        for (id, cell) in self.written.drain() {
            self.bytes += mark_written(&mut self.all[id].cells[cell], self.step);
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

    pub fn finish(mut self, narrator: &mut Narrator<'_>, threads: &Threads) -> Vec<Object> {
        for (shown, &Followed { object, .. }) in self.all.iter_mut().zip(&self.followed) {
            shown.name = match threads.id_of_object(object) {
                Some(thread) => threads.all[thread].name.clone(),
                None if object.is_null() => narrator.names.of_garbage(&shown.class),
                None => narrator.object(object),
            };
        }
        self.all
    }

    pub fn key(&mut self, vm: &Vm, id: ObjectId, slot: &Slot) -> Key {
        match slot {
            Slot::Field(name) => Key::Name(field_name(vm.class_of(self.followed[id].object), name)),
            &Slot::Index(index) => Key::Index(index),
            Slot::Entry(key) => {
                Key::Entry { of: self.value(vm, BasicType::Reference, key.0.into()) }
            }
        }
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
                self.all[id].cells[cell].value.set(self.step, value);
            }
            shown.push((slot, content, cell));
        }
        self.followed[id].shown = shown;
    }

    fn cell_for(&mut self, vm: &Vm, id: ObjectId, slot: &Slot, is_first: bool) -> usize {
        let key = self.key(vm, id, slot);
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

/// Returns about how much memory that takes.
fn mark_written(cell: &mut Cell, step: u32) -> usize {
    let text = match cell.value.at(step as usize) {
        Value::Absent => return 0,
        Value::Literal(text) => text.len(),
        Value::Object(_) => 0,
    };
    let is_new = !cell.value.changes_at(step as usize);
    cell.value.mark_written(step);
    if is_new { BYTES_PER_VALUE + text } else { 0 }
}
