//! `java.lang.System`, and the other global settings that the JDK's class initialisers read.

use jvm::{ANY_DESCRIPTOR, Mode, Natives, Outcome, Ref, Shortcut, Trap, Value, Vm};

const SYSTEM: &str = "java/lang/System";

/// The public ways to change a setting, apart from those that lock the system properties.
const SETTERS: [(&str, &[&str]); 4] = [
    (SYSTEM, &["setIn", "setOut", "setErr", "setProperties", "setSecurityManager"]),
    ("java/util/Locale", &["setDefault"]),
    ("java/util/TimeZone", &["setDefault"]),
    ("java/security/Security", &["setProperty", "insertProviderAt", "removeProvider"]),
];

fn set_stream(vm: &mut Vm, name: &str, stream: Ref) -> Outcome<()> {
    let system = vm.jdk_class(SYSTEM)?;
    let (mirror, field) = (vm.mirror(system), system.field_named(name).expect("it is public"));
    vm.access_field(mirror, field, Mode::Write)?;
    vm.write_field(mirror, field, stream.to_register());
    Ok(())
}

fn change_setting(vm: &mut Vm) -> Outcome<()> {
    vm.revoke(Shortcut::FIXED_SETTINGS)?;
    Err(Trap::original())
}

/// The last phase of the boot. Every change to the properties takes their lock.
fn init_phase_3(vm: &mut Vm) -> Outcome<()> {
    let properties = vm.get_static(vm.jdk_class(SYSTEM)?, "props");
    vm.revoke_on_lock(properties, Shortcut::FIXED_SETTINGS);
    crate::os::adopt_standard_streams(vm)?;
    Err(Trap::original())
}

pub fn register(natives: &mut Natives) {
    let mut system = natives.class(SYSTEM);
    system.ignore("registerNatives", "()V").add("initPhase3", "()V", init_phase_3).add(
        "identityHashCode",
        "(Ljava/lang/Object;)I",
        |vm: &mut Vm, object: Ref| if object.is_null() { Ok(0) } else { vm.identity_hash(object) },
    );
    for (setter, field) in [("setIn0", "in"), ("setOut0", "out"), ("setErr0", "err")] {
        system.add(setter, ANY_DESCRIPTOR, move |vm: &mut Vm, to: Ref| set_stream(vm, field, to));
    }
    for (class, setters) in SETTERS {
        for setter in setters {
            natives.class(class).add(setter, ANY_DESCRIPTOR, change_setting);
        }
    }
}
