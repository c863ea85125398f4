//! What the VM needs beside the JDK's class files.

use super::Context;
use super::natives::{Native, Natives};
use crate::class::{ClassRef, MethodRef};
use crate::interpreter::Reach;
use crate::launch::Launch;
use crate::support::Support;
use crate::trap::Outcome;
use crate::value::Ref;
use crate::vm::Vm;

/// Everything that completes a JDK for the VM.
pub struct Library {
    pub support: Support,
    pub natives: Natives,
    /// All but the JDK that a boot depends on during [`crate::Phase::GenericBoot`]. The upcall
    /// `applyLaunch` adds the rest afterwards. `None` if this launch cannot be deferred.
    pub boot_key: fn(&Launch) -> Option<String>,
    /// Links the `invokedynamic` at a pool index in the running method. The answer is kept for all
    /// executions, so it must not depend on the state, nor hold a [`Ref`].
    pub link_call_site: fn(&mut Context, MethodRef, u16) -> Outcome<Linked>,
    /// Links a signature-polymorphic method for a calling class and the descriptor that it uses.
    /// The same rule holds.
    pub link_polymorphic: fn(&mut Context, ClassRef, MethodRef, &'static str) -> Outcome<Linked>,
    /// The register for a method type, method handle or dynamic constant at a pool index. It is
    /// asked at every use.
    pub load_constant: fn(&mut Context, ClassRef, u16) -> Outcome<u64>,
    /// What runs in place of a method, ahead of its native. The answer is kept for all executions.
    pub stand_in: Box<StandIns>,
    /// The source of a model that would take the running thread past something unsupported.
    pub model_skeleton: fn(&Vm) -> Option<String>,
    /// Whether a call of a redefined method, with this first argument, may as well run the method
    /// as it was loaded.
    pub is_version_idle: fn(&Context, MethodRef, Ref) -> bool,
    /// Hears of each object that `new` makes of a class with a finalizer. If it traps, another is made.
    pub register_finalizer: fn(&mut Context, Ref) -> Outcome<()>,
}

type StandIns = dyn Fn(&Vm, MethodRef) -> Outcome<Option<Native>> + Send + Sync;

/// What a linked call site runs. It gets the site's arguments, the receiver first.
pub enum Linked {
    /// A static method, whose class is initialised first.
    Method(MethodRef),
    Native(Native),
    /// One that can be part of a remembered computation.
    Private(Native, Reach),
}
