//! Native libraries. The JDK's own count as loaded: each of their natives is modelled, or is
//! `unsupported` when called.

use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap};

/// `Runtime.load0` and `Runtime.loadLibrary0`.
fn load(cx: &mut Context, _runtime: Ref, caller: Ref, name: Ref) -> Outcome<()> {
    let name = cx.text(name.non_null()?);
    if !caller.is_null() && cx.mirrored_class(caller).is_system {
        return Ok(());
    }
    Err(Trap::unsupported(format!("the native library {name}")))
}

fn map_library_name(cx: &mut Context, name: Ref) -> Outcome<Ref> {
    let name = cx.text(name.non_null()?);
    Ok(cx.new_string(&format!("lib{name}.so")))
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/System").add("mapLibraryName", ANY_DESCRIPTOR, map_library_name);
    natives.class("java/lang/Runtime").add("load0", ANY_DESCRIPTOR, load).add(
        "loadLibrary0",
        ANY_DESCRIPTOR,
        load,
    );
    natives.class("jdk/internal/loader/BootLoader").ignore("loadLibrary", ANY_DESCRIPTOR);
}
