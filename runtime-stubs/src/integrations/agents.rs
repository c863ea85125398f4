//! `java.lang.instrument`, for the libraries that attach Byte Buddy's agent to redefine classes.
//!
//! Classes are loaded once for all executions, so no transformer can see that. Those that would want
//! to are `unsupported`.

use classfile::descriptor;
use execution::{Premise, checking};
use vm::{
    ANY_DESCRIPTOR, ClassRef, Context, MethodRef, Natives, Operation, Outcome, Ref, Trap, Value, Vm,
};

use crate::os::refuse;
use crate::support::Support;

const AGENTS: Support = Support("jdk/internal/heddle/Agents");
const IMPLEMENTATION: &str = "sun/instrument/InstrumentationImpl";

/// The keys of the one `Instrumentation`, and of the flag that more than Mockito has used it.
const INSTRUMENTATION: &str = "agent instrumentation";
const HAS_OTHER_USERS: &str = "agent has other users";

const MOCKITO: &str = "org/mockito/";
/// The transformers that leave a class alone while it loads, by the starts of their names.
const RETRANSFORMERS: [&str; 2] = [MOCKITO, "io/mockk/"];

/// See [`vm::Support::boot_files`].
pub fn boot_files(class: &str) -> Vec<String> {
    match class.strip_prefix("org/mockito/internal/creation/bytebuddy/") {
        Some("inject/MockMethodDispatcher") => {
            vec![class.replace("inject/", "inject-") + ".raw", format!("{class}.raw")]
        }
        _ if class.starts_with("io/mockk/proxy/jvm/dispatcher/JvmMockK")
            && !class.contains('.') =>
        {
            vec![format!("{class}.class")]
        }
        _ => Vec::new(),
    }
}

/// Whether all that has been redefined is Mockito's work.
pub(super) fn serves_only_mockito(vm: &Vm) -> bool {
    !vm.has_flag(HAS_OTHER_USERS)
}

/// Byte Buddy finds its agent installed, as if the command line had named it.
fn instrumentation(cx: &mut Context) -> Outcome<Ref> {
    cx.synchronize(Operation::Visible)?;
    if cx.has_flag(INSTRUMENTATION) {
        return Ok(cx.table_get(INSTRUMENTATION));
    }
    let class = cx.jdk_class(IMPLEMENTATION)?;
    let object = cx.new_object(class)?;
    cx.table_put(INSTRUMENTATION, object);
    let constructor = class.methods().iter().find(|method| method.name == "<init>");
    let constructor = constructor.expect("a class has a constructor");
    // It can redefine classes, has no prefixes for natives, and since JDK 21 prints no warning.
    let mut arguments = vec![object.to_register(), 0, true.to_register()];
    arguments.resize(1 + descriptor::parameters(constructor.descriptor).count(), 0);
    Err(Trap::call_and_retry(constructor, &arguments).atomically())
}

fn admit_transformer(cx: &mut Context, arguments: &[u64]) -> Outcome<()> {
    let class = cx.class_of(Ref::from_register(arguments[1]).non_null()?);
    if !is_retransformer(class) {
        return Err(Trap::unsupported(format!("{class:?}, which may change classes as they load")));
    }
    if !class.name.starts_with(MOCKITO) {
        cx.set_flag(HAS_OTHER_USERS, true);
    }
    Ok(())
}

/// The classes that these libraries add are among [`boot_files`] already.
fn append_to_search(cx: &mut Context) -> Outcome<()> {
    let caller = cx.frames().map(|place| place.method.class).find(|class| !class.is_system);
    match caller.is_some_and(is_retransformer) {
        true => Ok(()),
        false => Err(Trap::unsupported("an agent that adds a jar to a class loader")),
    }
}

fn is_retransformer(class: ClassRef) -> bool {
    RETRANSFORMERS.iter().any(|known| class.name.starts_with(known))
}

fn is_modifiable(class: ClassRef) -> bool {
    class.file.is_some() && !class.is_hidden()
}

fn modifiable(vm: &Vm, mirror: Ref) -> Outcome<ClassRef> {
    let class = Some(vm.mirrored_class(mirror.non_null()?)).filter(|&it| is_modifiable(it));
    class.ok_or_else(|| Trap::raise_plain("java/lang/instrument/UnmodifiableClassException"))
}

fn definition_key(class: ClassRef) -> String {
    format!("agent definition {}", class.id)
}

fn definition(cx: &mut Context, mirror: Ref) -> Outcome<Ref> {
    let class = modifiable(cx, mirror)?;
    let bytes = match (cx.table_get(&definition_key(class)), &class.file) {
        (Ref::NULL, Some(file)) => file.bytes.to_vec(),
        (kept, _) => cx.raw_bytes(kept).to_vec(),
    };
    Ok(cx.new_byte_array(&bytes))
}

fn keep_definition(cx: &mut Context, mirror: Ref, bytes: Ref) -> Outcome<()> {
    let key = definition_key(cx.mirrored_class(mirror));
    cx.table_put(&key, bytes);
    Ok(())
}

fn redefine(cx: &mut Context, mirror: Ref, bytes: Ref) -> Outcome<()> {
    cx.synchronize(Operation::Visible)?;
    // A call is no place to switch. What Mockito adds does nothing until there is a mock.
    if !serves_only_mockito(cx) && cx.live_threads().len() > 1 {
        checking(cx).rules.notes.premises.insert(Premise::Redefinitions);
    }
    let (class, bytes) = (modifiable(cx, mirror)?, cx.raw_bytes(bytes).to_vec());
    // Its objects would run the JDK's code here, and a model of Heddle's there.
    let is_modelled = |method: MethodRef| !method.is_native() && cx.has_native(method);
    if !serves_only_mockito(cx)
        && class.superclass.is_some()
        && class.methods().iter().any(is_modelled)
    {
        return Err(Trap::unsupported(format!("a redefinition of {class:?}, except by Mockito")));
    }
    let file = cx.parse_class(&bytes)?;
    cx.redefine_class(class, file)
}

fn call_transformers(cx: &mut Context, arguments: &[u64]) -> Outcome<u64> {
    let method = Support(IMPLEMENTATION).method(cx, "transform")?;
    Err(Trap::tail_call(method, arguments))
}

fn retransform_all(cx: &mut Context, this: Ref, _agent: i64, classes: Ref) -> Outcome<()> {
    Err(AGENTS.tail_call(cx, "retransform", &[this, classes]))
}

fn redefine_all(cx: &mut Context, this: Ref, _agent: i64, definitions: Ref) -> Outcome<()> {
    cx.set_flag(HAS_OTHER_USERS, true);
    Err(AGENTS.tail_call(cx, "redefineAll", &[this, definitions]))
}

pub fn register(natives: &mut Natives) {
    for class in ["net/bytebuddy/agent/Installer", "net/bytebuddy/agent/ByteBuddyAgent"] {
        natives.class(class).add("getInstrumentation", ANY_DESCRIPTOR, instrumentation);
    }
    natives.class("net/bytebuddy/agent/ByteBuddyAgent").add(
        "doGetInstrumentation",
        ANY_DESCRIPTOR,
        instrumentation,
    );
    let field = |name| move |cx: &mut Context, it: Ref| Ok(cx.raw_get::<Ref>(it, name));
    natives
        .class(AGENTS.0)
        .add_raw("callTransformers", ANY_DESCRIPTOR, Box::new(call_transformers))
        .add("definition", ANY_DESCRIPTOR, definition)
        .add("keepDefinition", ANY_DESCRIPTOR, keep_definition)
        .add("redefine", ANY_DESCRIPTOR, redefine)
        .add("classOf", ANY_DESCRIPTOR, field("mClass"))
        .add("bytesOf", ANY_DESCRIPTOR, field("mClassFile"));
    let mut class = natives.class(IMPLEMENTATION);
    class
        .add("isModifiableClass0", ANY_DESCRIPTOR, |cx: &mut Context, _: Ref, _: i64, it: Ref| {
            Ok(is_modifiable(cx.mirrored_class(it)))
        })
        .add("isRetransformClassesSupported0", ANY_DESCRIPTOR, |_: &mut Context| Ok(true))
        .ignore("setHasTransformers", ANY_DESCRIPTOR)
        .ignore("setHasRetransformableTransformers", ANY_DESCRIPTOR)
        .add("retransformClasses0", ANY_DESCRIPTOR, retransform_all)
        .add("redefineClasses0", ANY_DESCRIPTOR, redefine_all)
        .add("appendToClassLoaderSearch0", ANY_DESCRIPTOR, append_to_search)
        .guard("addTransformer", ANY_DESCRIPTOR, admit_transformer);
    let listings = ["getAllLoadedClasses0", "getInitiatedClasses0"];
    refuse(&mut class, &[(&listings, "a list of the classes that are loaded")]);
}
