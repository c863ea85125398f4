//! Notes what a proof rests on, where the program touches it.

use vm::{Class, ClassRef, Vm};

use super::{Checking, Rules};
use crate::notes::Premise;
use crate::perturbation::Perturbation;

/// HotSpot's default stack may overflow once a thread's frames have so many registers.
const DEEP_STACK_REGISTERS: usize = 1 << 14;
/// Its default heap may overflow at this size, on a machine with a gigabyte of memory.
const LARGE_HEAP_BYTES: usize = 256 << 20;

impl Checking<'_> {
    /// Notes that the result rests on a premise, if the user's code or a library has led here,
    /// through however many calls.
    pub fn note(&mut self, premise: Premise) {
        let (vm, premises) = (&*self.vm, &mut self.rules.notes.premises);
        if vm.is_booted() && !premises.contains(&premise) {
            // The JDK's initialisers may as well run before the search, with no caller.
            let mut methods = vm.frames().map(|place| place.method);
            let cause = methods.find(|it| !it.class.is_platform() || it.name == "<clinit>");
            premises.extend(cause.is_some_and(|it| !it.class.is_platform()).then_some(premise));
        }
    }

    /// The same for what the JDK's thread-safe classes allow for, so that only another use counts.
    pub fn note_outside_jdk(&mut self, premise: Premise) {
        let is_new = !self.rules.notes.premises.contains(&premise) && !self.vm.is_in_region();
        if is_new && self.rules.acting_class(self.vm).is_some_and(|it| !it.is_platform()) {
            self.note(premise);
        }
    }

    /// The same for a premise of which a perturbation frees the proof.
    pub fn note_unless_allowed(&mut self, premise: Premise, perturbation: Perturbation) {
        if !self.rules.allowed(self.vm).contains(perturbation) {
            self.note(premise);
        }
    }

    /// For a thread that ends. Its stack keeps the room that it has needed.
    pub(super) fn note_sizes(&mut self) {
        if self.vm.running.stack.registers.len() > DEEP_STACK_REGISTERS
            || self.vm.state.heap.memory() > LARGE_HEAP_BYTES
        {
            self.rules.notes.premises.insert(Premise::MemorySizes);
        }
    }
}

impl Rules {
    /// Those that have been noted, and those that follow from the classes which have been loaded.
    pub fn premises(&self, vm: &Vm) -> impl Iterator<Item = Premise> {
        let classes = || vm.program.classes().filter(|class| !class.is_platform());
        let uses_internals = |class: ClassRef| {
            vm.program.classes_used_by(class).any(|it| (self.facts().is_internal)(it))
        };
        let is_defined = |class: ClassRef| class.is_user_code && class.defined_class().is_some();
        let of_classes = [
            classes().any(is_defined).then_some(Premise::DefinedClasses),
            classes().any(Class::has_finalizer).then_some(Premise::Finalizers),
            classes().any(uses_internals).then_some(Premise::ModuleBoundaries),
        ];
        self.notes.premises.iter().copied().chain(of_classes.into_iter().flatten())
    }
}
