//! Call sites, method handles and variable handles.
//!
//! What javac emits and what `java.util.concurrent` uses is linked directly, which changes no
//! state. Everything else runs the JDK's own `java.lang.invoke`.

mod call_site;
mod concatenation;
mod lambda;

use jvm::{ClassRef, Linked, MethodRef, Natives, Outcome, Trap, Vm};

use call_site::CallSite;

pub fn link_call_site(vm: &mut Vm, caller: MethodRef, index: u16) -> Outcome<Linked> {
    let site = CallSite::running(vm, caller.class, index)?;
    // A direct linker declines what is unusual or wrong, so that the JDK's bootstrap method judges.
    let linked = match site.bootstrap.target() {
        Some(("java/lang/invoke/LambdaMetafactory", "metafactory" | "altMetafactory")) => {
            lambda::link(vm, &site)?
        }
        Some((
            "java/lang/invoke/StringConcatFactory",
            "makeConcat" | "makeConcatWithConstants",
        )) => concatenation::link(vm, &site)?,
        _ => None,
    };
    linked.ok_or_else(|| Trap::unsupported("invokedynamic"))
}

pub fn link_polymorphic(_: &mut Vm, _: ClassRef, _: MethodRef, _: &'static str) -> Outcome<Linked> {
    Err(Trap::unsupported("handles"))
}
pub fn load_constant(_: &mut Vm, _: ClassRef, _: u16) -> Outcome<u64> {
    Err(Trap::unsupported("handles"))
}

pub fn register(_natives: &mut Natives) {}
