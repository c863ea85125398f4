//! Tells whether a method only builds values of its own, so that it may run before or after
//! anything else. The answer errs towards no.

use classfile::Constant;
use classfile::code::{Call, CallKind, Op};
use vm::{ClassRef, LoaderId, MethodRef, Vm, method_reference};

const MAX_CALL_DEPTH: usize = 4;

/// Starts of the names of classes whose methods touch only what they are given.
const VALUES: [&str; 18] = [
    "java/lang/Boolean",
    "java/lang/Character",
    "java/lang/Double",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Object",
    "java/lang/Record",
    "java/lang/String",
    "java/math/",
    "java/time/",
    "java/util/",
    "kotlin/collections/",
    "kotlin/jvm/internal/Intrinsics",
    "org/apache/commons/logging/LogFactory",
    "org/junit/jupiter/api/Named",
    "org/junit/jupiter/params/provider/Arguments",
    "org/mockito/Mockito",
    "org/slf4j/LoggerFactory",
];
/// The exceptions among those.
const SETTINGS: [&str; 5] = [
    "java/util/Locale",
    "java/util/ServiceLoader",
    "java/util/TimeZone",
    "java/util/logging/",
    "java/util/prefs/",
];
/// Starts of the names of their methods that run a task, or that change other objects' code.
const ACTIONS: [&str; 6] =
    ["execute", "invoke", "mockConstruction", "mockStatic", "schedule", "submit"];

/// For all methods of that name which the class declares.
pub fn are_inert(vm: &Vm, class: ClassRef, name: &str) -> bool {
    class.methods().iter().filter(|it| it.name == name).all(|it| is_inert(vm, it, MAX_CALL_DEPTH))
}

fn is_inert(vm: &Vm, method: MethodRef, depth: usize) -> bool {
    let is_harmless = |op: &Op| match op {
        Op::PutStatic { .. } => false,
        Op::GetStatic { index, .. } => match method.source.constant(*index) {
            Ok(Constant::Field(it)) => is_value(it.class) || it.name == "$assertionsDisabled",
            _ => false,
        },
        Op::Invoke { call, .. } => is_inert_call(vm, method, call, depth),
        _ => true,
    };
    !method.is_native()
        && !method.is_abstract()
        && method.body().is_ok_and(|body| body.code.ops.iter().all(is_harmless))
}

/// A dynamic call may make a lambda, which a collection or an executor could run.
fn is_inert_call(vm: &Vm, caller: MethodRef, call: &Call, depth: usize) -> bool {
    let Ok((named, _)) = method_reference(caller.source, call.index) else { return false };
    if is_value(named.class) {
        return !ACTIONS.iter().any(|it| named.name.starts_with(it));
    }
    let is_direct = matches!(call.kind, CallKind::Static | CallKind::Special) && depth > 0;
    let class = vm.program.find(LoaderId::APPLICATION, named.class).ok().flatten();
    let is_ready = |it: &ClassRef| !it.needs_initialization || caller.class.is_subtype_of(it);
    let called = class.filter(|it| is_direct && !it.is_platform() && is_ready(it));
    let called = called.and_then(|it| it.find_method(named.name, named.descriptor));
    called.is_some_and(|it| is_inert(vm, it, depth - 1))
}

fn is_value(class: &str) -> bool {
    let is_among = |starts: &[&str]| starts.iter().any(|it| class.starts_with(it));
    is_among(&VALUES) && !is_among(&SETTINGS)
}
