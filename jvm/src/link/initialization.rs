//! Class initialisation (JVMS 5.5). Its progress is a word of the mirror, and so part of the state.

use crate::check::Lock;
use crate::heap::header;
use crate::thread::Blocker;
use crate::{ClassRef, Outcome, Ref, Trap, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Initialization {
    Pending,
    Done,
    Failed,
    RunningOn(usize),
}

impl Initialization {
    pub const fn to_word(self) -> u32 {
        match self {
            Self::Pending => 0,
            Self::Done => 1,
            Self::Failed => 2,
            Self::RunningOn(thread) => 3 + thread as u32,
        }
    }

    pub fn from_word(word: u32) -> Self {
        match word {
            0 => Self::Pending,
            1 => Self::Done,
            2 => Self::Failed,
            thread => Self::RunningOn(thread as usize - 3),
        }
    }
}

impl Vm {
    /// Returns once the class is initialised, or is being initialised by this thread.
    #[inline]
    pub fn initialize(&mut self, class: ClassRef) -> Outcome<()> {
        if self.is_initialized(class) { Ok(()) } else { self.begin_initialization(class) }
    }

    #[inline(always)]
    pub fn is_initialized(&self, class: ClassRef) -> bool {
        !class.needs_initialization || class.mirror.get().is_some_and(|&it| self.is_ready(it))
    }

    /// Whether this heap has the mirror, and its class is initialised.
    #[inline(always)]
    pub(crate) fn is_ready(&self, mirror: Ref) -> bool {
        self.heap.has(mirror)
            && self.heap.word(mirror, header::INITIALIZATION) == Initialization::Done.to_word()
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
        self.unlock(Lock::Initialization(mirror))?;
        if failure.is_null() {
            self.set_initialization(mirror, Initialization::Done);
        } else {
            self.set_initialization(mirror, Initialization::Failed);
            self.table_put(&failure_key(class), failure);
        }
        Ok(())
    }

    #[cold]
    fn begin_initialization(&mut self, class: ClassRef) -> Outcome<()> {
        let mirror = self.mirror(class);
        match Initialization::from_word(self.heap.word(mirror, header::INITIALIZATION)) {
            Initialization::Done => Ok(()),
            Initialization::RunningOn(thread) if thread == self.current => Ok(()),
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
                if class.is_system {
                    self.begin_library_initialization(class);
                } else {
                    self.acquire(Lock::Initialization(mirror))?;
                    if self.is_searching() && self.has_self_contained_initializer(class) {
                        self.begin_library_initialization(class);
                    }
                    if class.is_user_code {
                        self.narrate(|_| {
                            format!("initialises the class {}", crate::check::simple_name(class))
                        });
                    }
                }
                self.set_initialization(mirror, Initialization::RunningOn(self.current));
                Err(if class.is_system { call.as_one_step() } else { call })
            }
        }
    }

    fn set_initialization(&mut self, mirror: Ref, progress: Initialization) {
        self.heap.content_mut(mirror)[header::INITIALIZATION as usize] = progress.to_word();
    }
}

fn failure_key(class: ClassRef) -> String {
    format!("failure {}", class.id)
}
