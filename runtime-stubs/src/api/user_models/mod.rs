//! The user's own models: `@Replaces`, `@Atomic` and `@Canonical`.

mod atomic;
mod discovery;
mod skeleton;
mod stand_ins;

use std::sync::OnceLock;

use discovery::Replacements;
pub use skeleton::needed_model;
use vm::{ANY_DESCRIPTOR, Context, Failure, MethodRef, Native, Natives, Outcome, Trap, Vm};

/// Those of one program, which are looked for when it links its first call.
#[derive(Default)]
pub struct UserModels(OnceLock<Result<Replacements, String>>);

impl UserModels {
    /// See [`vm::Library::stand_in`].
    pub fn stand_in(&'static self, vm: &Vm, method: MethodRef) -> Outcome<Option<Native>> {
        match self.replacements(vm)?.of(method) {
            Some(replacement) => Ok(Some(stand_ins::native(replacement, method))),
            None => Ok(atomic::native(method)),
        }
    }

    pub fn register(&'static self, natives: &mut Natives) {
        stand_ins::register(natives);
        // Each of a library's natives is then either replaced, or `unsupported` when it is called.
        let load = move |cx: &mut Context, arguments: &[u64]| {
            let replacements = self.replacements(cx)?;
            let is_modelled = cx.frames().any(|it| replacements.has_natives_of(it.method.class));
            if is_modelled { Ok(0) } else { crate::jdk::lang::libraries::load(cx, arguments) }
        };
        for name in ["load0", "loadLibrary0"] {
            natives.class("java/lang/Runtime").add_raw(name, ANY_DESCRIPTOR, Box::new(load));
        }
    }

    fn replacements(&self, vm: &Vm) -> Outcome<&Replacements> {
        let found = self.0.get_or_init(|| Replacements::find(vm.launch()));
        found.as_ref().map_err(|problem| Trap::from(Failure::BadInput(problem.clone())))
    }
}
