//! `java.lang.System`.

use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref};

const SYSTEM: &str = "java/lang/System";

fn set_stream(cx: &mut Context, name: &str, stream: Ref) -> Outcome<()> {
    let system = cx.jdk_class(SYSTEM)?;

    cx.set_static(system, name, stream)
}

pub fn register(natives: &mut Natives) {
    let mut system = natives.class(SYSTEM);
    system.ignore("registerNatives", "()V");
    for (setter, field) in [("setIn0", "in"), ("setOut0", "out"), ("setErr0", "err")] {
        system.add(setter, ANY_DESCRIPTOR, move |cx: &mut Context, to: Ref| {
            set_stream(cx, field, to)
        });
    }
}
