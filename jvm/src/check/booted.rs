//! One boot of the JDK for many checks of a program, each with an argument of its own.

use super::Checker;
use crate::program::AddressMark;
use crate::report::Replayed;
use crate::schedule::Schedule;
use crate::vm::Purpose;
use crate::{CheckOptions, Failure, Launch, Library, Semantics, Value, Vm};

/// A VM that is about to call `main`.
pub struct Booted {
    vm: Vm,
    /// The addresses beyond this are those of the latest copy.
    addresses: AddressMark,
}

impl Booted {
    pub fn new(launch: Launch, library: Library) -> Result<Self, Failure> {
        let mut vm = Vm::boot_for_replay(launch, library, Semantics::default())?;
        vm.collect_garbage();
        let addresses = vm.program.addresses.lock().mark();
        Ok(Self { vm, addresses })
    }

    pub fn check<T>(
        &mut self,
        argument: &str,
        options: CheckOptions,
        search: impl FnOnce(&mut Checker) -> T,
    ) -> Result<T, Failure> {
        let vm = self.copy(argument, options.semantics, options.outcomes);
        Ok(search(&mut Checker::of(vm, options)?))
    }

    pub fn replay(
        &mut self,
        argument: &str,
        semantics: Semantics,
        schedule: &Schedule,
    ) -> Result<Replayed, Failure> {
        self.copy(argument, semantics, false).replay(schedule)
    }

    fn copy(&mut self, argument: &str, semantics: Semantics, keeps_output: bool) -> Vm {
        let mut vm = self.vm.sole_copy(self.addresses, Purpose::Check { keeps_output });
        vm.semantics = semantics;
        // The second register of the main thread's only frame holds the arguments.
        let arguments = vm.new_strings(&[argument.to_owned()]);
        let stack = &mut vm.threads[0].stack;
        stack.registers[stack.frames[0].base as usize + 1] = arguments.to_register();
        vm
    }
}

impl Vm {
    /// A copy that takes over the addresses beyond `mark`. The previous copy must be gone.
    pub(super) fn sole_copy(&mut self, mark: AddressMark, purpose: Purpose) -> Self {
        self.program.addresses.lock().reclaim(mark);
        self.heap.adopt_constants();
        let (histories, machines) = Default::default();
        Self { purpose, instructions: 0, histories, machines, ..self.clone() }
    }
}
