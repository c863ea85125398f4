//! What a thread may see of an object that has reached it by a race.
//!
//! No write to an unshared object is observed. So if objects of a class may be *exposed* in that
//! way, each is *revealed* before it is shared, or before its thread passes on what it knows: every
//! field then gets a history, from zero to its value. What a final field leads to is shared when the
//! constructor ends, and has none.

use classfile::descriptor::BasicType;
use rustc_hash::FxHashSet;
use vm::{
    Access, Class, ClassRef, FieldRef, Location, Order, Outcome, Ref, Value, Variable, Vm,
    element_offset,
};
use weak_memory::{Choice, Flow, Holder, Part};

use super::Checking;
use crate::library::Safety;
use crate::notes::Premise;
use crate::reordered::{ANY_METHOD, Reorderable};

/// One exposure looks into so many objects for further classes.
const MAX_EXPOSED: usize = 64;
/// An array gets a history for so many of the elements that are not zero.
const MAX_ELEMENTS: usize = 16;
/// A final field that leads to more objects than these vouches for all.
const MAX_REACHED: usize = 256;

impl Checking<'_> {
    /// Notes the classes of all that a thread can reach from a reference that nothing orders.
    pub(super) fn expose(&mut self, root: Ref) {
        let (mut pending, mut seen) = (vec![root], Vec::new());
        while let Some(object) = pending.pop().filter(|_| seen.len() < MAX_EXPOSED) {
            if self.vm.state.heap.is_base(object) || seen.contains(&object) {
                continue;
            }
            seen.push(object);
            let class = self.vm.class_of(object);
            if class.is_array() || self.rules.safety_of(class) <= Safety::Plumbing {
                self.rules.note_reorderable(Reorderable::Initial(class.id));
                let slots =
                    changeable(self.vm, object, false).into_iter().filter(|it| it.is_reference);
                pending.extend(slots.map(|it| Ref::from_register(it.value)));
            }
        }
    }

    /// To be called before a write to a shared variable takes effect. If it `is_safe`, whoever reads
    /// it sees all that it leads to, and only another way to those objects can be a race.
    pub(super) fn publish(&mut self, variable: Variable, value: Option<u64>, is_safe: bool) {
        let value = value.filter(|_| variable.basic_type() == BasicType::Reference);
        let Some(root) = value.map(Ref::from_register).filter(|_| self.has_exposed()) else {
            return;
        };
        let objects = self.exposed_from(vec![root], |_| is_safe);
        if !is_safe {
            let unfinished = self.unfinished().filter(|it| *it == root || objects.contains(it));
            for object in Vec::from_iter(unfinished) {
                let escaped = &mut self.vm.state.views.escaped;
                escaped.extend((!escaped.contains(&object.0)).then_some(object.0));
            }
        }
        self.reveal_each(&objects);
    }

    /// To be called before the running thread passes on what it knows.
    #[inline]
    pub(super) fn reveal(&mut self) {
        if self.has_exposed() {
            let objects = self.exposed_on_stack();
            self.reveal_each(&objects);
        }
    }

    /// What a thread has done under a lock, another sees under that lock too.
    pub(super) fn release_unshared(&mut self, object: Ref) -> Outcome<()> {
        self.write_unshared(object)?;
        if self.vm.is_shared(object) {
            self.send(Holder::Object(object.0, Part::Monitor));
        }
        Ok(())
    }

    /// A release through an object matters if a race may lead to that.
    pub(super) fn write_unshared(&mut self, object: Ref) -> Outcome<()> {
        if self.has_exposed() {
            let objects = self.exposed_on_stack();
            if self.unshared_from(objects.clone(), |_| true).contains(&object) {
                self.reveal_each(&objects);
            }
        }
        Ok(())
    }

    /// The freeze of JLS 17.5.1. It promises nothing about an object that has got away before it.
    pub(super) fn constructed(&mut self, object: Ref) -> Outcome<()> {
        let class = self.vm.class_of(object);
        if !self.has_views()
            || self.rules.safety_of(class) > Safety::Plumbing
            || self.vm.state.views.escaped.contains(&object.0)
        {
            return Ok(());
        }
        let finals = Holder::Object(object.0, Part::Finals);
        self.vm.state.views.apply(Flow::Pass(self.own_holder(), finals));
        if self.is_exposed(object) {
            let is_held = |it: &FieldRef| it.is_final() && it.basic_type == BasicType::Reference;
            for field in fields(class).filter(is_held) {
                let held = Ref::from_register(self.vm.raw_read(object, field));
                self.vm.state.heap.share(held);
            }
        }
        Ok(())
    }

    /// A release fence before the write of a reference does for all that it leads to what the end of
    /// a constructor does for a final field.
    pub(super) fn read_reference(
        &mut self,
        read: &weak_memory::Access,
        chosen: Option<Choice>,
        value: u64,
    ) {
        let (thread, variable) = (self.vm.running.thread as u16, read.variable());
        if self.vm.state.views.is_behind_fence(thread, variable, chosen) {
            let is_reached = reach(self.vm, Some(Ref::from_register(value)));
            self.vm.state.views.follow_reference(thread, variable, chosen, is_reached);
        }
    }

    #[inline]
    fn has_exposed(&self) -> bool {
        self.has_views() && self.rules.assumptions.reordered.has_initial()
    }

    /// The JDK's own frames are left out, which hold many arrays that no race leads to.
    fn exposed_on_stack(&mut self) -> Vec<Ref> {
        let (stack, mut roots) = (&self.vm.running.stack, Vec::new());
        for (depth, frame) in stack.frames.iter().enumerate() {
            if !frame.body.method.class.is_system {
                stack.for_each_reference(depth, |it| roots.push(it));
            }
        }
        self.exposed_from(roots, |it| it <= Safety::Plumbing)
    }

    /// The way leads through exposed objects, and through others whose safety it `may_pass`.
    fn exposed_from(&mut self, roots: Vec<Ref>, may_pass: impl Fn(Safety) -> bool) -> Vec<Ref> {
        let mut objects = self.unshared_from(roots, may_pass);
        objects.retain(|&it| self.is_exposed(it));
        objects
    }

    fn unshared_from(
        &mut self,
        mut pending: Vec<Ref>,
        may_pass: impl Fn(Safety) -> bool,
    ) -> Vec<Ref> {
        let (mut objects, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(object) = pending.pop() {
            if object.is_null() || self.vm.is_shared(object) || !seen.insert(object) {
                continue;
            }
            objects.push(object);
            let class = self.vm.class_of(object);
            let safety =
                if class.is_array() { Safety::Unsafe } else { self.rules.safety_of(class) };
            if class != self.vm.program.core().string
                && (may_pass(safety) || self.is_exposed(object))
            {
                let heap = &self.vm.state.heap;
                heap.references(object)
                    .for_each(|word| pending.push(Ref(heap.content(object)[word])));
            }
        }
        objects
    }

    /// The objects whose constructors the running thread is in.
    fn unfinished(&self) -> impl Iterator<Item = Ref> {
        let stack = &self.vm.running.stack;
        (0..stack.frames.len()).filter_map(|depth| stack.constructed_at(depth))
    }

    fn reveal_each(&mut self, objects: &[Ref]) {
        let (thread, living) =
            (self.vm.running.thread as u16, Vec::from_iter(self.vm.living_numbers()));
        for &object in objects {
            let mut slots = changeable(self.vm, object, self.unfinished().any(|it| it == object));
            if self.vm.class_of(object).is_array() && slots.len() > MAX_ELEMENTS {
                slots.truncate(MAX_ELEMENTS);
                self.rules.notes.premises.insert(Premise::RecentWrites);
            }
            for Slot { write, value, is_reference } in slots {
                self.vm.state.views.begin_history(&write, 0, is_reference);
                self.vm.state.views.write(thread, &write, (value, None), &living);
            }
        }
        objects.iter().for_each(|&it| self.vm.state.heap.share(it));
    }

    /// To be called before a native fills an array. What trusted code writes, every thread sees.
    pub fn announce_filling(&mut self, array: Ref) {
        let is_new = self.has_views() && !self.vm.is_shared(array);
        if is_new && self.is_exposed(array) && !self.is_untrusted_call() {
            self.vm.state.heap.share(array);
        }
    }

    /// To be called before a read of a field. One of a final field sees what the constructor had
    /// written to it, and to all that it leads to.
    pub(super) fn read_final(&mut self, access: Access, value: u64) {
        let finals = Holder::Object(access.object.0, Part::Finals);
        let Location::Field(field) = self.vm.program.location(access.location) else { return };
        let own = self.own_holder();
        if !field.is_final() || !self.vm.state.views.knows_more(finals, own) {
            return;
        }
        let root = (field.basic_type == BasicType::Reference).then(|| Ref::from_register(value));
        let is_reached = reach(self.vm, root);
        let is_own =
            |it: weak_memory::Variable| (it.object, it.offset) == (access.object.0, access.start);
        self.vm.state.views.pass_some(finals, own, |it| is_own(it) || is_reached(it));
    }

    /// Whether the initialiser of the class with this mirror has nothing to do with what the
    /// program has done before. Using such a class orders only what the initialiser itself does.
    pub(super) fn is_uninvolved(&mut self, mirror: Ref) -> bool {
        let class = self.vm.mirrored_class(mirror);
        class.is_system || self.builds_only_its_own(class)
    }

    /// For the end of such an initialiser.
    pub(super) fn settle_statics(&mut self, mirror: Ref) {
        if self.vm.mirrored_class(mirror).is_system && self.vm.state.views.is_empty() {
            return;
        }
        let heap = &self.vm.state.heap;
        let (mut objects, mut seen) = (vec![mirror], FxHashSet::default());
        let mut next = 0;
        while let Some(&object) = objects.get(next) {
            let content = heap.content(object);
            heap.references(object).for_each(|word| {
                let held = Ref(content[word]);
                objects.extend((!heap.is_base(held) && seen.insert(held)).then_some(held));
            });
            next += 1;
        }
        objects.into_iter().for_each(|object| self.flow(Flow::Settle(object.0)));
    }

    pub(super) fn is_exposed(&mut self, object: Ref) -> bool {
        let initial = Reorderable::Initial(self.vm.class_of(object).id);
        self.is_reordered(initial)
    }
}

/// A variable that is not zero, with the write that stands for all so far.
struct Slot {
    write: weak_memory::Access,
    value: u64,
    is_reference: bool,
}

/// Final fields count only in an object that `is_unfinished`.
fn changeable(vm: &Vm, object: Ref, is_unfinished: bool) -> Vec<Slot> {
    let class = vm.class_of(object);
    let slot = |offset: usize, of: BasicType, value| {
        let write = weak_memory::Access {
            object: object.0,
            start: offset as u32,
            end: (offset + of.size()) as u32,
            is_element: class.is_array(),
            reads: false,
            writes: true,
            order: Order::Plain,
            is_trusted: false,
            is_stale: false,
            may_be_overtaken: false,
            location: 0,
            label: ANY_METHOD,
            is_users: false,
            value: None,
        };
        (value != 0).then_some(Slot { write, value, is_reference: of == BasicType::Reference })
    };
    let Some(of) = class.component.map(|it| it.basic_type) else {
        let of_field =
            |it: FieldRef| slot(it.offset() as usize, it.basic_type, vm.raw_read(object, it));
        return fields(class)
            .filter(|it| is_unfinished || !it.is_final())
            .filter_map(of_field)
            .collect();
    };
    let offsets = (0..vm.array_length(object)).map(|position| element_offset(position, of));
    offsets
        .filter_map(|it| slot(it, of, vm.raw_read_at(object, it, of)))
        .take(MAX_ELEMENTS + 1)
        .collect()
}

fn fields(class: ClassRef) -> impl Iterator<Item = FieldRef> {
    class.lineage().flat_map(Class::fields).filter(|it| !it.is_static())
}

/// Says whether a reference leads to a variable.
fn reach(vm: &Vm, root: Option<Ref>) -> impl Fn(weak_memory::Variable) -> bool + use<> {
    let objects = reached_objects(vm, root);
    move |variable| objects.as_ref().is_none_or(|it| it.contains(&Ref(variable.object)))
}

/// `None` if there are too many. Classes lead to everything, so they are left out.
fn reached_objects(vm: &Vm, root: Option<Ref>) -> Option<FxHashSet<Ref>> {
    let (mut pending, mut seen) = (Vec::from_iter(root), FxHashSet::default());
    while let Some(object) = pending.pop() {
        if !object.is_null()
            && vm.class_of(object) != vm.program.core().class
            && seen.insert(object)
        {
            let content = vm.state.heap.content(object);
            vm.state.heap.references(object).for_each(|word| pending.push(Ref(content[word])));
        }
        if seen.len() > MAX_REACHED {
            return None;
        }
    }
    Some(seen)
}
