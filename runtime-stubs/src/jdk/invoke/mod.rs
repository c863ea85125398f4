//! Call sites, method handles and variable handles.
//!
//! What javac emits and what `java.util.concurrent` uses is linked directly, which changes no
//! state. Everything else runs the JDK's own `java.lang.invoke`, through `linker`.

mod call_site;
mod concatenation;
mod factories;
mod lambda;
mod linker;
mod member_name;
mod method_handle;
mod record;
mod signature;
mod switch;
mod var_handle;
mod variable;

use call_site::CallSite;
pub use call_site::generate_method;
pub use linker::load_constant;
use vm::{ClassRef, Context, Linked, MethodRef, Natives, Outcome};

pub fn link_call_site(cx: &mut Context, caller: MethodRef, index: u16) -> Outcome<Linked> {
    let site = CallSite::running(cx, caller.source, index)?;
    // A direct linker declines what is unusual or wrong, so that the JDK's bootstrap method judges.
    let direct = match site.bootstrap.target() {
        Some(("java/lang/invoke/LambdaMetafactory", "metafactory" | "altMetafactory")) => {
            lambda::link(cx, &site)?
        }
        Some((
            "java/lang/invoke/StringConcatFactory",
            "makeConcat" | "makeConcatWithConstants",
        )) => concatenation::link(cx, &site)?,
        Some(("java/lang/runtime/ObjectMethods", "bootstrap")) => record::link(cx, &site)?,
        Some(("java/lang/runtime/SwitchBootstraps", "typeSwitch" | "enumSwitch")) => {
            switch::link(cx, &site)?
        }
        _ => None,
    };
    Ok(direct.unwrap_or_else(|| linker::link_call_site(&site)))
}

pub fn link_polymorphic(
    cx: &mut Context,
    caller: ClassRef,
    method: MethodRef,
    descriptor: &'static str,
) -> Outcome<Linked> {
    match method.class.name {
        var_handle::VAR_HANDLE => var_handle::link(cx, caller, method, descriptor),
        _ => method_handle::link(cx, caller, method, descriptor),
    }
}

pub fn register(natives: &mut Natives) {
    factories::register(natives);
    linker::register(natives);
    member_name::register(natives);
    method_handle::register(natives);
}
