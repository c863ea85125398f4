//! What a thread may see of an object that has reached it by a race.
//!
//! No write to an unshared object is observed. So if objects of a class may be *exposed* in that
//! way, each gets its writes when it is first shared: every field then has a history, from zero to
//! its value. What a final field leads to is shared when the constructor ends, and has none.

use classfile::descriptor::BasicType;
use rustc_hash::FxHashSet;
use vm::{
    Access, Class, ClassRef, FieldRef, Location, Order, Outcome, Ref, Value, Variable, Vm,
    element_offset,
};
use weak_memory::{Flow, Holder, Part};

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
                let slots = changeable(self.vm, object).into_iter().filter(|it| it.is_reference);
                pending.extend(slots.map(|it| Ref::from_register(it.value)));
            }
        }
    }

    /// To be called before a write to a shared variable takes effect. If it `is_safe`, whoever reads
    /// it sees all that it leads to, and only another way to those objects can be a race.
    pub(super) fn publish(&mut self, variable: Variable, value: Option<u64>, is_safe: bool) {
        let value = value.filter(|_| variable.basic_type() == BasicType::Reference);
        let Some(value) = value.filter(|_| self.rules.assumptions.reordered.has_initial()) else {
            return;
        };
        let (mut pending, mut seen) = (vec![Ref::from_register(value)], FxHashSet::default());
        let mut written = Vec::new();
        while let Some(object) = pending.pop() {
            if object.is_null() || self.vm.is_shared(object) || !seen.insert(object) {
                continue;
            }
            let (class, is_exposed) = (self.vm.class_of(object), self.is_exposed(object));
            let locked = &mut self.vm.state.views.locked_early;
            if locked.extract_if(.., |it| *it == object.0).count() > 0 || !is_exposed && !is_safe {
                continue;
            }
            let mut slots = changeable(self.vm, object);
            let references = slots.iter().filter(|it| it.is_reference);
            pending.extend(references.map(|it| Ref::from_register(it.value)));
            if !is_exposed {
                continue;
            }
            // No constructor of a lambda is seen to end.
            if class.is_hidden() {
                self.freeze(object);
            }
            if class.is_array() && slots.len() > MAX_ELEMENTS {
                slots.truncate(MAX_ELEMENTS);
                self.rules.notes.premises.insert(Premise::RecentWrites);
            }
            written.extend(slots);
        }
        // It is not known in which order they were written, so a volatile field counts as the last.
        written.sort_by_key(|it| it.is_volatile);
        let (thread, living) =
            (self.vm.running.thread as u16, Vec::from_iter(self.vm.living_numbers()));
        for Slot { variable, value, is_reference, is_volatile } in written {
            let made = weak_memory::Access {
                object: variable.object,
                start: variable.offset,
                end: variable.offset,
                is_element: false,
                reads: false,
                writes: true,
                order: if is_volatile { Order::Release } else { Order::Plain },
                is_trusted: false,
                is_stale: false,
                may_be_overtaken: false,
                location: 0,
                label: ANY_METHOD,
                is_users: false,
                value: None,
            };
            self.vm.state.views.begin_history(variable, 0, is_reference);
            self.vm.state.views.write(thread, &made, (value, None), &living);
        }
    }

    /// What a thread has done under an object's own lock, another sees under that lock too.
    pub(super) fn release_unshared(&mut self, object: Ref) -> Outcome<()> {
        if self.rules.ordering.reorders && self.is_order_followed() && self.is_exposed(object) {
            self.send(Holder::Object(object.0, Part::Monitor));
            let locked = &mut self.vm.state.views.locked_early;
            locked.extend((!locked.contains(&object.0)).then_some(object.0));
        }
        Ok(())
    }

    pub(super) fn constructed(&mut self, object: Ref) -> Outcome<()> {
        if self.rules.ordering.reorders && self.is_order_followed() {
            self.freeze(object);
        }
        Ok(())
    }

    /// That of JLS 17.5.1.
    fn freeze(&mut self, object: Ref) {
        let class = self.vm.class_of(object);
        if self.rules.safety_of(class) > Safety::Plumbing {
            return;
        }
        let finals = || fields(class).filter(|it| it.is_final());
        if finals().next().is_some() {
            let finals = Holder::Object(object.0, Part::Finals);
            self.vm.state.views.apply(Flow::Pass(self.own_holder(), finals));
        }
        if self.is_exposed(object) {
            for field in finals().filter(|it| it.basic_type == BasicType::Reference) {
                let held = Ref::from_register(self.vm.raw_read(object, field));
                self.vm.state.heap.share(held);
            }
        }
    }

    /// A release fence does for all that the thread has built what the end of a constructor does for
    /// a final field. No processor reads a field before the reference that leads to it.
    pub(super) fn share_exposed(&mut self) {
        let has_initial =
            self.rules.ordering.reorders && self.rules.assumptions.reordered.has_initial();
        if !has_initial || !self.is_order_followed() {
            return;
        }
        let (stack, mut pending, mut seen) =
            (&self.vm.running.stack, Vec::new(), FxHashSet::default());
        (0..stack.frames.len())
            .for_each(|depth| stack.for_each_reference(depth, |it| pending.push(it)));
        while let Some(object) = pending.pop() {
            if object.is_null() || self.vm.is_shared(object) || !seen.insert(object) {
                continue;
            }
            if self.is_exposed(object) {
                self.vm.state.heap.share(object);
            } else {
                let heap = &self.vm.state.heap;
                heap.references(object)
                    .for_each(|word| pending.push(Ref(heap.content(object)[word])));
            }
        }
    }

    /// To be called before a native fills an array. What trusted code writes, every thread sees.
    pub fn announce_filling(&mut self, array: Ref) {
        let is_new = self.rules.ordering.reorders && !self.vm.is_shared(array);
        if is_new && self.is_order_followed() && self.is_exposed(array) && !self.is_untrusted_call()
        {
            self.vm.state.heap.share(array);
        }
    }

    /// To be called before a read of a field. One of a final field sees what the constructor had
    /// written to it, and to all that it leads to.
    pub(super) fn read_final(&mut self, access: Access, value: u64) {
        let finals = Holder::Object(access.object.0, Part::Finals);
        let Location::Field(field) = self.vm.program.location(access.location) else { return };
        if !field.is_final() || !self.vm.state.views.knows_any(finals) {
            return;
        }
        let root = (field.basic_type == BasicType::Reference).then(|| Ref::from_register(value));
        let (reached, own) = (reach(self.vm, root), self.own_holder());
        let is_reached = |object| reached.as_ref().is_none_or(|it| it.contains(&Ref(object)));
        let is_own =
            |it: weak_memory::Variable| (it.object, it.offset) == (access.object.0, access.start);
        self.vm.state.views.pass_some(finals, own, |it| is_own(it) || is_reached(it.object));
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

/// A variable that is neither final nor zero.
struct Slot {
    variable: weak_memory::Variable,
    value: u64,
    is_reference: bool,
    is_volatile: bool,
}

fn changeable(vm: &Vm, object: Ref) -> Vec<Slot> {
    let slot = |offset: usize, of: BasicType, value, is_volatile| {
        let variable = weak_memory::Variable { object: object.0, offset: offset as u32 };
        (value != 0).then_some(Slot {
            variable,
            value,
            is_reference: of == BasicType::Reference,
            is_volatile,
        })
    };
    let class = vm.class_of(object);
    let Some(of) = class.component.map(|it| it.basic_type) else {
        let of_field = |it: FieldRef| {
            slot(it.offset() as usize, it.basic_type, vm.raw_read(object, it), it.is_volatile())
        };
        return fields(class).filter(|it| !it.is_final()).filter_map(of_field).collect();
    };
    let offsets = (0..vm.array_length(object)).map(|position| element_offset(position, of));
    offsets
        .filter_map(|it| slot(it, of, vm.raw_read_at(object, it, of), false))
        .take(MAX_ELEMENTS + 1)
        .collect()
}

fn fields(class: ClassRef) -> impl Iterator<Item = FieldRef> {
    class.lineage().flat_map(Class::fields).filter(|it| !it.is_static())
}

/// `None` if there are too many. Classes lead to everything, so they are left out.
fn reach(vm: &Vm, root: Option<Ref>) -> Option<FxHashSet<Ref>> {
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
