//! What all executions of a program share: its classes, code and constants.
//!
//! These tables only grow, and an execution cannot tell whether another has filled an entry first.
//! The workers of a search use them at the same time.

mod addresses;
mod constants;
mod image;
mod loading;
mod verification;

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use classfile::code::Kinship;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use addresses::AddressMark;
pub(crate) use constants::{Constants, Literal, string_content};
pub(crate) use image::ProgramImage;
pub(crate) use loading::{LoadError, MAX_SUPERTYPES};

use crate::interpreter::Target;
use crate::{ClassRef, FieldRef, Launch, Library, LoaderId, MethodRef, Ref};

pub(crate) struct Program {
    pub launch: &'static Launch,
    pub library: &'static Library,
    pub may_have_mocks: bool,
    pub numbering: Shared<()>,
    pub classes: boxcar::Vec<ClassRef>,
    pub methods: boxcar::Vec<MethodRef>,
    pub locations: boxcar::Vec<Location>,
    /// The classes of the JDK, the library and the class path.
    named: Shared<FxHashMap<&'static str, ClassRef>>,
    /// What verification has looked up of classes that were not loaded.
    kinships: Shared<FxHashMap<Box<str>, Option<Kinship>>>,
    /// Classes made at run time, so that equal definitions in two executions give one class.
    pub defined: Shared<FxHashMap<Definition, ClassRef>>,
    pub boot_layer: Shared<BootLayer>,
    pub constants: Shared<Constants>,
    /// How many objects `constants` has, for a look without the lock.
    constant_count: AtomicUsize,
    /// Each VM that counts every branch holds a clone.
    pub branch_counters: Arc<()>,
    /// What calls run, by the id of the receiver's class and that of the resolved method.
    pub targets: Shared<FxHashMap<(u32, u32), &'static Target>>,
    /// The methods that throw a new throwable, by its class and whether they take a message.
    pub raisers: Shared<FxHashMap<(&'static str, bool), MethodRef>>,
    pub test_notes: Shared<Vec<crate::TestNote>>,
    pub protocols: crate::protocols::Protocols,
    symbols: Shared<FxHashMap<Box<str>, u32>>,
    kept_bytes: Shared<FxHashSet<&'static [u8]>>,
    pub addresses: Shared<addresses::Addresses>,
    core: OnceLock<CoreClasses>,
}

/// An index into [`Program::locations`].
pub(crate) type LocationId = u32;

/// A family of memory locations that the reduction treats alike.
#[derive(Clone, Copy)]
pub(crate) enum Location {
    Field(FieldRef),
    Elements(ClassRef),
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Definition {
    pub loader: LoaderId,
    pub bytes: &'static [u8],
    /// The ids of the supertypes, and of the host if it has one.
    pub related: Vec<u32>,
    /// Tells hidden classes with the same bytes apart.
    pub ordinal: Option<u32>,
}

/// The modules and loaders that the boot made. Their objects never move or die.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct BootLayer {
    pub modules: FxHashMap<String, (Ref, LoaderId)>,
    /// By [`LoaderId`].
    pub loaders: [Ref; 3],
    pub unnamed_modules: [Ref; 3],
}

/// The classes that the VM itself is about.
pub(crate) struct CoreClasses {
    pub object: ClassRef,
    pub class: ClassRef,
    pub string: ClassRef,
    pub thread: ClassRef,
    pub upcalls: ClassRef,
    pub string_value: FieldRef,
    pub string_coder: FieldRef,
    pub thread_interrupted: FieldRef,
    pub thread_name: FieldRef,
    pub thread_id: FieldRef,
    /// By `BasicType`.
    pub primitives: [Option<ClassRef>; 10],
}

/// A mutex whose content stays usable after a panic, which is reported on its own.
#[derive(Default)]
pub(crate) struct Shared<T>(Mutex<T>);

impl<T> Shared<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Program {
    pub fn new(
        launch: &'static Launch,
        library: &'static Library,
    ) -> Result<&'static Self, LoadError> {
        let program: &'static Self = Box::leak(Box::new(Self {
            may_have_mocks: crate::class::mocks::may_have_mocks(launch),
            launch,
            library,
            numbering: Shared::default(),
            classes: boxcar::Vec::new(),
            methods: boxcar::Vec::new(),
            locations: boxcar::Vec::new(),
            named: Shared::default(),
            kinships: Shared::default(),
            defined: Shared::default(),
            boot_layer: Shared::default(),
            constants: Shared::default(),
            constant_count: AtomicUsize::new(0),
            branch_counters: Arc::default(),
            targets: Shared::default(),
            raisers: Shared::default(),
            test_notes: Shared::default(),
            protocols: Default::default(),
            symbols: Shared::default(),
            kept_bytes: Shared::default(),
            addresses: Shared::default(),
            core: OnceLock::new(),
        }));
        let core = program.load_core_classes()?;
        program.core.get_or_init(|| core);
        Ok(program)
    }

    #[inline]
    pub fn core(&self) -> &CoreClasses {
        self.core.get().expect("the core classes are loaded first")
    }

    #[inline]
    pub fn class(&self, id: u32) -> ClassRef {
        self.classes[id as usize]
    }

    /// The first of `count` addresses that nobody else will use.
    pub fn reserve_addresses(&self, count: u32) -> u32 {
        self.addresses.lock().reserve(count)
    }

    /// A lasting copy of a class file. Each execution may define it anew, but it is kept once.
    pub fn keep_bytes(&self, bytes: &[u8]) -> &'static [u8] {
        let mut kept = self.kept_bytes.lock();
        kept.get(bytes).copied().unwrap_or_else(|| {
            let copy: &'static [u8] = bytes.to_vec().leak();
            kept.insert(copy);
            copy
        })
    }

    /// A number for a text, the same each time it is asked for.
    pub fn symbol(&self, text: &str) -> u32 {
        let mut symbols = self.symbols.lock();
        if let Some(&known) = symbols.get(text) {
            return known;
        }
        let next = symbols.len() as u32;
        symbols.insert(text.into(), next);
        next
    }
}
