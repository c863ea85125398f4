//! What all executions of a program share: its classes, code and constants.
//!
//! These tables only grow, and an execution cannot tell whether another has filled an entry first.
//! Several VMs may use them at the same time.

mod addresses;
mod constants;
mod image;
mod linking;
mod loading;
mod user_code;
mod verification;

use std::sync::atomic::Ordering::Acquire;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

pub use addresses::AddressMark;
use classfile::code::Kinship;
pub(crate) use constants::{Constants, Literal, string_content};
pub(crate) use image::ProgramImage;
pub use loading::LoadError;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::class::{ClassRef, FieldRef, LoaderId, Location, LocationId, MethodRef, Target};
use crate::launch::Launch;
use crate::support::Support;
use crate::value::Ref;

pub struct Program {
    pub launch: &'static Launch,
    pub(crate) support: &'static Support,
    pub(crate) numbering: Shared<()>,
    pub classes: boxcar::Vec<ClassRef>,
    pub methods: boxcar::Vec<MethodRef>,
    pub locations: boxcar::Vec<Location>,
    /// The classes of the JDK, the library and the class path.
    named: Shared<FxHashMap<&'static str, ClassRef>>,
    /// What verification has looked up of classes that were not loaded.
    kinships: Shared<FxHashMap<Box<str>, Option<Kinship>>>,
    /// Classes made at run time, so that equal definitions in two executions give one class.
    pub(crate) defined: Shared<FxHashMap<Definition, ClassRef>>,
    pub(crate) boot_layer: Shared<BootLayer>,
    pub(crate) constants: Shared<Constants>,
    /// How many objects `constants` has, for a look without the lock.
    constant_count: AtomicUsize,
    /// What calls run, by the id of the receiver's class and that of the resolved method.
    pub(crate) targets: Shared<FxHashMap<(u32, u32), &'static Target>>,
    /// The methods that throw a new throwable, by its class and whether they take a message.
    pub(crate) raisers: Shared<FxHashMap<(&'static str, bool), MethodRef>>,
    /// Until this is set, no runtime is asked [`crate::Runtime::follows_call`].
    pub has_followed_calls: AtomicBool,
    /// Until this is set, no call looks for a newer version of its method.
    pub(crate) has_versions: AtomicBool,
    symbols: Shared<FxHashMap<Box<str>, u32>>,
    kept_bytes: Shared<FxHashSet<&'static [u8]>>,
    addresses: Shared<addresses::Addresses>,
    core: OnceLock<CoreClasses>,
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
pub struct CoreClasses {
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
pub struct Shared<T>(Mutex<T>);

impl<T> Shared<T> {
    pub fn new(content: T) -> Self {
        Self(Mutex::new(content))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Program {
    pub(crate) fn new(
        launch: &'static Launch,
        support: &'static Support,
    ) -> Result<&'static Self, LoadError> {
        let program: &'static Self = Box::leak(Box::new(Self {
            launch,
            support,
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

            targets: Shared::default(),
            raisers: Shared::default(),
            has_followed_calls: AtomicBool::new(false),
            has_versions: AtomicBool::new(false),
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

    /// All that any execution has loaded.
    pub fn classes(&self) -> impl Iterator<Item = ClassRef> {
        self.classes.iter().map(|(_, &class)| class).filter(|&class| class.identity() == class)
    }

    /// The classes that its code has needed in any execution, as far as they are the same in all.
    pub fn classes_used_by(&self, class: ClassRef) -> impl Iterator<Item = ClassRef> {
        let ids = class.resolved.get().into_iter().flatten();
        ids.filter_map(|id| id.load(Acquire).checked_sub(1)).map(|id| self.class(id))
    }

    #[inline]
    pub fn location(&self, id: LocationId) -> Location {
        self.locations[id as usize]
    }

    /// The first of `count` addresses that nobody else will use.
    pub fn reserve_addresses(&self, count: u32) -> u32 {
        self.addresses.lock().reserve(count)
    }

    /// How far the handing out of addresses has got.
    pub fn mark_addresses(&self) -> AddressMark {
        self.addresses.lock().mark()
    }

    /// Takes back the addresses since a mark. The VMs that had them must be gone.
    pub fn reclaim_addresses(&self, mark: AddressMark) {
        self.addresses.lock().reclaim(mark);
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
