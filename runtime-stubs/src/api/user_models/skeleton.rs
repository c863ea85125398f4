//! Writes the model that would take a program past something `unsupported`.

use std::fmt::Write;

use classfile::access;
use classfile::code::{CallKind, Op};
use classfile::descriptor::{self, BasicType};
use vm::{ClassRef, LoaderId, MethodRef, Vm, method_reference, source_type};

/// See [`vm::Library::model_skeleton`].
pub fn needed_model(vm: &Vm) -> Option<String> {
    let (caller, called) = last_call_of_program(vm)?;
    let loads_library = matches!(called.class.name, "java/lang/System" | "java/lang/Runtime")
        && matches!(called.name, "load" | "loadLibrary");
    // A class with one native needs all of them replaced.
    let class = if loads_library { caller.class } else { called.class };
    let natives = class.methods().iter().filter(|it| it.is_native() && !class.is_system);
    let mut methods = Vec::from_iter(natives);
    if methods.is_empty() || !loads_library && !called.is_native() {
        methods = vec![if loads_library { caller } else { called }];
    }
    Some(skeleton(class, &methods))
}

/// The innermost method that is not the JDK's, and what it has called.
fn last_call_of_program(vm: &Vm) -> Option<(MethodRef, MethodRef)> {
    let frames = &vm.running.stack.frames;
    let depth = frames.iter().rposition(|it| !it.body.method.class.is_system)?;
    let (frame, caller) = (&frames[depth], frames[depth].body.method);
    let Op::Invoke { call, .. } = &frame.body.code.ops[frame.pc as usize] else { return None };
    if caller.class.is_platform() || call.kind == CallKind::Dynamic {
        return None;
    }
    let named = method_reference(caller.source, call.index).ok()?.0;
    let running = frames.get(depth + 1).map(|it| it.body.method).filter(|it| it.name == named.name);
    let called = running.or_else(|| {
        let class = vm.program.find(LoaderId::APPLICATION, named.class).ok()??;
        class.find_method(named.name, named.descriptor)
    })?;
    let is_plumbing =
        matches!(called.class.package(), "java/lang/reflect" | "java/lang/invoke" | "heddle");
    (!called.is_abstract() && !is_plumbing && !called.is_hidden()).then_some((caller, called))
}

fn skeleton(class: ClassRef, methods: &[MethodRef]) -> String {
    let target = match class.modifiers() & access::PUBLIC != 0 {
        true => format!("{}.class", type_name(&class.descriptor())),
        false => format!("name = \"{}\"", class.java_name()),
    };
    let own_name = class.name.rsplit(['/', '$']).find(|it| it.starts_with(char::is_alphabetic));
    let mut text = format!("    @heddle.Replaces({target})\n");
    _ = writeln!(text, "    class {}Model {{", own_name.unwrap_or_default());
    for method in methods {
        let parameters = descriptor::parameters(method.descriptor).zip(1..);
        let parameters = parameters.map(|(it, number)| format!("{} p{number}", type_name(it)));
        let result = descriptor::return_type(method.descriptor);
        let body = match BasicType::of(result) {
            BasicType::Void => "",
            BasicType::Reference => " return null; ",
            BasicType::Boolean => " return false; ",
            _ => " return 0; ",
        };
        _ = writeln!(
            text,
            "        @heddle.Atomic {}{} {}({}) {{{body}}}",
            if method.is_static() { "static " } else { "" },
            type_name(result),
            method.name.replace('<', "$").replace('>', ""),
            Vec::from_iter(parameters).join(", "),
        );
    }
    text + "    }"
}

fn type_name(descriptor: &str) -> String {
    let name = source_type(descriptor).replace('$', ".");
    name.strip_prefix("java.lang.").filter(|it| !it.contains('.')).unwrap_or(&name).to_owned()
}
