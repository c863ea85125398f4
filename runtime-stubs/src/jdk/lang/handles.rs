//! Small numbers that stand for objects, where HotSpot has addresses and file descriptors.

use vm::{Ref, Vm};

/// One numbering, named by its key in the VM's table. It hands out the lowest free number, so
/// that opening and closing something leads back to the state before.
#[derive(Clone, Copy)]
pub struct Handles(pub &'static str);

impl Handles {
    pub fn open(self, vm: &mut Vm, object: Ref) -> usize {
        let mut slots = self.slots(vm);
        let handle = slots.iter().position(|slot| slot.is_null()).unwrap_or(slots.len());
        slots.resize(slots.len().max(handle + 1), Ref::NULL);
        slots[handle] = object;
        self.store(vm, &slots);
        handle
    }

    pub fn get(self, vm: &Vm, handle: usize) -> Option<Ref> {
        let slots = vm.table_get(self.0);
        let is_in_range = !slots.is_null() && handle < vm.array_length(slots);
        is_in_range.then(|| vm.raw_element::<Ref>(slots, handle)).filter(|object| !object.is_null())
    }

    pub fn all(self, vm: &Vm) -> impl Iterator<Item = Ref> {
        self.slots(vm).into_iter().filter(|object| !object.is_null())
    }

    pub fn close(self, vm: &mut Vm, handle: usize) {
        let mut slots = self.slots(vm);
        if let Some(slot) = slots.get_mut(handle) {
            *slot = Ref::NULL;
        }
        while slots.pop_if(|slot| slot.is_null()).is_some() {}
        self.store(vm, &slots);
    }

    fn slots(self, vm: &Vm) -> Vec<Ref> {
        match vm.table_get(self.0) {
            Ref::NULL => Vec::new(),
            slots => vm.raw_elements(slots),
        }
    }

    fn store(self, vm: &mut Vm, slots: &[Ref]) {
        let array = if slots.is_empty() { Ref::NULL } else { vm.new_array_from(slots) };
        vm.table_put(self.0, array);
    }
}
