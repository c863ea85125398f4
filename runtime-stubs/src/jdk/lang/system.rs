//! `java.lang.System`.

use jvm::{ANY_DESCRIPTOR, Mode, Natives, Outcome, Ref, Value, Vm};

const SYSTEM: &str = "java/lang/System";

fn set_stream(vm: &mut Vm, name: &str, stream: Ref) -> Outcome<()> {
    let system = vm.jdk_class(SYSTEM)?;
    let (mirror, field) = (vm.mirror(system), system.field_named(name).expect("it is public"));
    vm.access_field(mirror, field, Mode::Write)?;
    vm.write_field(mirror, field, stream.to_register());
    Ok(())
}

pub fn register(natives: &mut Natives) {
    let mut system = natives.class(SYSTEM);
    system.ignore("registerNatives", "()V").add(
        "identityHashCode",
        "(Ljava/lang/Object;)I",
        |vm: &mut Vm, object: Ref| if object.is_null() { Ok(0) } else { vm.identity_hash(object) },
    );
    for (setter, field) in [("setIn0", "in"), ("setOut0", "out"), ("setErr0", "err")] {
        system.add(setter, ANY_DESCRIPTOR, move |vm: &mut Vm, to: Ref| set_stream(vm, field, to));
    }
}
