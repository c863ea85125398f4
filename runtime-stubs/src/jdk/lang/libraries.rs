//! Native libraries. The JDK's own count as loaded: each of their natives is modelled, or is
//! `unsupported` when called.

use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Value};

/// `Runtime.load0` and `Runtime.loadLibrary0`, unless the user has a model of a native.
pub fn load(cx: &mut Context, arguments: &[u64]) -> Outcome<u64> {
    let [caller, name] = [arguments[1], arguments[2]].map(Ref::from_register);
    let name = cx.text(name.non_null()?);
    if !caller.is_null() && cx.mirrored_class(caller).is_system {
        return Ok(0);
    }
    Err(Trap::unsupported(format!("the native library {name}")))
}

fn map_library_name(cx: &mut Context, name: Ref) -> Outcome<Ref> {
    let name = cx.text(name.non_null()?);
    Ok(cx.new_string(&format!("lib{name}.so")))
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/System").add("mapLibraryName", ANY_DESCRIPTOR, map_library_name);
    natives.class("jdk/internal/loader/BootLoader").ignore("loadLibrary", ANY_DESCRIPTOR);
}
