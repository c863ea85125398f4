//! What a native, or an instruction's slow path, acts through.

mod library;
mod natives;

use std::ops::{Deref, DerefMut};

pub use library::{Library, Linked};
pub use natives::{ANY_DESCRIPTOR, ClassNatives, Native, Natives, TypedNative};

use crate::class::MethodRef;
use crate::event::Event;
use crate::runtime::{Operation, Runtime};
use crate::trap::Outcome;
use crate::vm::Vm;

/// A VM together with its runtime.
///
/// Its own accesses, such as [`Context::get`], are observed as those of bytecode are. It also
/// gives all of [`Vm`], whose accesses the runtime does not see, and have `raw` in their names.
pub struct Context<'a> {
    pub(crate) vm: &'a mut Vm,
    pub(crate) runtime: &'a mut dyn Runtime,
    pub(crate) library: &'static Library,
}

impl<'a> Context<'a> {
    /// `library` must be the one that the VM was booted with.
    #[inline]
    pub fn new(vm: &'a mut Vm, runtime: &'a mut dyn Runtime, library: &'static Library) -> Self {
        Self { vm, runtime, library }
    }

    #[inline]
    pub fn parts(&mut self) -> (&mut Vm, &mut dyn Runtime) {
        (self.vm, self.runtime)
    }

    #[inline]
    pub fn runtime(&self) -> &dyn Runtime {
        self.runtime
    }

    /// Announces an operation. Other threads may run first.
    #[inline]
    pub fn synchronize(&mut self, operation: Operation<'_>) -> Outcome<()> {
        self.runtime.synchronize(self.vm, operation)
    }

    /// Lets other threads run before the rest of the atomic region.
    #[inline]
    pub fn end_region(&mut self) {
        self.runtime.end_region();
    }

    /// Lets the running native pause again, because it can go on from where it has got to.
    pub fn next_action(&mut self) {
        self.vm.running.instructions += 1;
        self.end_region();
    }

    /// One of `count` alternatives. A search tries each.
    pub fn choose(&mut self, count: usize) -> usize {
        self.runtime.choose(count)
    }

    #[inline]
    pub fn emit(&mut self, event: Event<'_>) {
        self.runtime.observe(self.vm, &event);
    }

    /// Tells a report what the running thread does, as a phrase that follows its name.
    pub fn narrate(&mut self, describe: impl Fn(&Vm) -> String) {
        self.emit(Event::Phrase(&describe));
    }

    /// Whether a native implements the method, or stands in front of it.
    pub fn has_native(&self, method: MethodRef) -> bool {
        self.library.natives.find(method).is_some()
    }

    /// No thread may be running, and a frozen heap must never have been undone.
    pub fn collect_garbage(&mut self) {
        let roots = self.roots_of_collection();
        let was_frozen = self.state.heap.thaw();
        self.emit(Event::BeforeCollection);
        self.state.heap.collect(roots);
        self.emit(Event::AfterCollection);
        if was_frozen {
            self.freeze_heap();
        }
    }
}

impl Deref for Context<'_> {
    type Target = Vm;

    #[inline(always)]
    fn deref(&self) -> &Vm {
        self.vm
    }
}

impl DerefMut for Context<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vm {
        self.vm
    }
}
