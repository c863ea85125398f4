//! Class initialisation (JVMS 5.5). Its progress is a word of the mirror, and so part of the state.

use crate::class::ClassRef;
use crate::context::Context;
use crate::event::Event;
use crate::header;
use crate::header::Initialization;
use crate::memory::Lock;
use crate::runtime::Operation;
use crate::thread::Blocker;
use crate::trap::{Outcome, Trap};
use crate::value::{Ref, Value};

impl Context<'_> {
    /// Returns once the class is initialised, or is being initialised by this thread.
    #[inline]
    pub fn initialize(&mut self, class: ClassRef) -> Outcome<()> {
        if self.is_free_to_use(class) { Ok(()) } else { self.begin_initialization(class) }
    }

    /// Initialises what must be initialised before the class's own initialiser runs.
    pub fn initialize_supertypes(&mut self, class: ClassRef) -> Outcome<()> {
        if !class.is_interface() {
            // Not those of the superclass, which may be in the middle of initialising them.
            let interfaces = class.interfaces.iter();
            let interfaces = interfaces.flat_map(|it| it.all_interfaces.iter().chain([it]));
            let interfaces = interfaces.filter(|it| it.has_default_method());
            for supertype in class.superclass.iter().chain(interfaces) {
                self.initialize(supertype)?;
            }
        }
        Ok(())
    }

    /// Ends this thread's initialisation of a class. `failure` is null, or the cause that later
    /// attempts are told of.
    pub fn end_initialization(&mut self, class: ClassRef, failure: Ref) -> Outcome<()> {
        let mirror = self.mirror(class);
        self.synchronize(Operation::Release(Lock::Initialization(mirror)))?;
        if failure.is_null() {
            let is_followed = self.runtime.follows_uses(self.vm, class);
            let done = if is_followed { Initialization::Followed } else { Initialization::Done };
            self.set_initialization(mirror, done);
        } else {
            self.set_initialization(mirror, Initialization::Failed);
            self.table_put(&failure_key(class), failure);
        }
        Ok(())
    }

    #[cold]
    fn begin_initialization(&mut self, class: ClassRef) -> Outcome<()> {
        let mirror = self.mirror(class);
        match Initialization::from_word(self.state.heap.word(mirror, header::INITIALIZATION)) {
            Initialization::Done => Ok(()),
            Initialization::Followed => self.synchronize(Operation::UseInitialized(mirror)),
            Initialization::RunningOn(thread) if thread == self.running.thread => {
                self.synchronize(Operation::UseUninitialized(class))
            }
            Initialization::RunningOn(owner) => {
                Err(self.block_on(Blocker::Initialization { class, owner }))
            }
            Initialization::Failed => {
                let arguments = [mirror, self.table_get(&failure_key(class))];
                let upcall = self.upcall("throwFailedClass");
                Err(Trap::call_and_retry(upcall, &arguments.map(Value::to_register)))
            }
            Initialization::Pending => {
                // A class that is claimed without a frame to initialise it would stay so.
                self.check_stack_room()?;
                let call = Trap::call_and_retry(self.upcall("initialize"), &[mirror.to_register()]);
                self.synchronize(Operation::Initialize { class, mirror })?;
                self.emit(Event::Initialize(class));
                let thread = self.running.thread;
                self.set_initialization(mirror, Initialization::RunningOn(thread));
                Err(if class.is_system { call.atomically() } else { call })
            }
        }
    }

    fn set_initialization(&mut self, mirror: Ref, progress: Initialization) {
        self.state.heap.content_mut(mirror)[header::INITIALIZATION as usize] = progress.to_word();
    }
}

fn failure_key(class: ClassRef) -> String {
    format!("failure {}", class.id)
}
