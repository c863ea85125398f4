//! The support class `Foreign`, which calls and extends classes that it was not compiled against.

use classfile::access::{FINAL, PRIVATE, PUBLIC, STATIC, SUPER};
use classfile::assemble::{ClassBuilder, CodeBuilder};
use classfile::code::CallKind;
use classfile::descriptor::{self, BasicType};
use vm::{ANY_DESCRIPTOR, ClassRef, Context, MethodRef, Natives, Outcome, Ref, Trap, Value};

const OBJECT: &str = "Ljava/lang/Object;";
const HANDLER: &str = "Ljdk/internal/heddle/junit/Foreign$Handler;";

/// Calls the method of this name whose parameters take the arguments, and whose result is a `T`.
/// It is static if `target` is null.
pub(super) fn call<T: Value>(
    cx: &mut Context,
    class: ClassRef,
    target: Ref,
    name: &str,
    arguments: &[Ref],
) -> Outcome<T> {
    cx.initialize(class)?;
    for method in methods_of(class).into_iter().filter(|it| it.name == name) {
        if method.is_static() == target.is_null()
            && BasicType::of(descriptor::return_type(method.descriptor)) == T::TYPE
            && let Some(registers) = registers_for(cx, method, arguments)?
        {
            let method = if method.is_static() { method } else { class.select(method)? };
            let receiver = (!target.is_null()).then(|| target.to_register());
            return Err(Trap::tail_call(
                method,
                &Vec::from_iter(receiver.into_iter().chain(registers)),
            ));
        }
    }
    Err(Trap::unsupported(format!(
        "a version of the test framework without the method {class:?}.{name}"
    )))
}

pub(super) fn call_on<T: Value>(
    cx: &mut Context,
    target: Ref,
    name: &str,
    arguments: &[Ref],
) -> Outcome<T> {
    call(cx, cx.class_of(target.non_null()?), target, name, arguments)
}

/// Those of the class first, then those of its supertypes.
fn methods_of(class: ClassRef) -> Vec<MethodRef> {
    let mut types: Vec<ClassRef> = class.lineage().collect();
    let mut position = 0;
    while let Some(&next) = types.get(position) {
        types.extend(&next.interfaces);
        position += 1;
    }
    types.into_iter().flat_map(|it| it.methods()).collect()
}

/// `None` if the method does not take the arguments. An `int` and a `boolean` are unboxed.
fn registers_for(
    cx: &mut Context,
    method: MethodRef,
    arguments: &[Ref],
) -> Outcome<Option<Vec<u64>>> {
    let parameters: Vec<&str> = descriptor::parameters(method.descriptor).collect();
    if parameters.len() != arguments.len() {
        return Ok(None);
    }
    let mut registers = Vec::new();
    for (parameter, &argument) in parameters.into_iter().zip(arguments) {
        let class = cx.load_type(method.class, parameter)?;
        let is = |name| !argument.is_null() && cx.class_of(argument).name == name;
        registers.push(match parameter {
            "I" if is("java/lang/Integer") => cx.raw_get::<i32>(argument, "value").to_register(),
            "Z" if is("java/lang/Boolean") => cx.raw_get::<bool>(argument, "value").to_register(),
            _ if argument.is_null() && BasicType::of(parameter) == BasicType::Reference => {
                argument.to_register()
            }
            _ if cx.is_instance(argument, class) => argument.to_register(),
            _ => return Ok(None),
        });
    }
    Ok(Some(registers))
}

/// An instance of a subtype of `base`, whose methods of these names ask the handler.
fn new_adapter(cx: &mut Context, base: Ref, handler: Ref, names: Ref) -> Outcome<Ref> {
    let (base, names) = (cx.mirrored_class(base), super::texts(cx, names));
    let mut methods = methods_of(base);
    methods.retain(|method| !method.is_static() && names.iter().any(|name| name == method.name));
    methods.sort_by_key(|method| (method.name, method.descriptor));
    methods.dedup_by_key(|method| (method.name, method.descriptor));

    let class = cx.generate_class(base, &assemble_adapter(base, &methods))?;
    call(cx, class, Ref::NULL, "newAdapter", &[handler])
}

fn assemble_adapter(base: ClassRef, methods: &[MethodRef]) -> Vec<u8> {
    let name = format!("{}$$Adapter", base.name);
    let superclass = if base.is_interface() { "java/lang/Object" } else { base.name };
    let mut class = ClassBuilder::new(&name, superclass, FINAL | SUPER);
    if base.is_interface() {
        class.interface(base.name);
    }
    let constructor = format!("({HANDLER})V");
    class.field(PRIVATE | FINAL, "handler", HANDLER);
    class.method(PRIVATE, "<init>", &constructor, |code| {
        code.load_argument(0).invoke(CallKind::Special, superclass, "<init>", "()V");
        code.load_arguments().put_field(&name, "handler", HANDLER).return_value(BasicType::Void);
    });
    class.method(STATIC, "newAdapter", &format!("({HANDLER}){OBJECT}"), |code| {
        code.new_object(&name).dup().load_argument(0);
        code.invoke(CallKind::Special, &name, "<init>", &constructor);
        code.return_value(BasicType::Reference);
    });
    for method in methods {
        class.method(PUBLIC, method.name, method.descriptor, |code| {
            ask_handler(code, &name, method)
        });
    }
    class.finish()
}

fn ask_handler(code: &mut CodeBuilder, adapter: &str, method: MethodRef) {
    let parameters: Vec<&str> = descriptor::parameters(method.descriptor).collect();
    code.load_argument(0).get_field(adapter, "handler", HANDLER).push_string(method.name);
    code.push_int(parameters.len() as i32).new_array(OBJECT);
    for (position, parameter) in parameters.into_iter().enumerate() {
        code.dup().push_int(position as i32).load_argument(position + 1).convert(parameter, OBJECT);
        code.array_store(BasicType::Reference);
    }
    let answer = format!("(Ljava/lang/String;[{OBJECT}){OBJECT}");
    code.invoke(CallKind::Interface, descriptor::class_name(HANDLER), "answer", &answer);
    let result = descriptor::return_type(method.descriptor);
    code.convert(OBJECT, result).return_value(BasicType::of(result));
}

fn call_named<T: Value>(cx: &mut Context, target: Ref, name: Ref, arguments: Ref) -> Outcome<T> {
    call_on(cx, target, &cx.text(name), &cx.raw_elements(arguments))
}

fn call_for_object(cx: &mut Context, class: Ref, target: Ref, name: Ref, all: Ref) -> Outcome<Ref> {
    call(cx, cx.mirrored_class(class), target, &cx.text(name), &cx.raw_elements(all))
}

fn has_method(cx: &mut Context, target: Ref, name: Ref) -> Outcome<bool> {
    let name = cx.text(name);
    Ok(methods_of(cx.class_of(target)).iter().any(|method| method.name == name))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/heddle/junit/Foreign")
        .add("callForObject", ANY_DESCRIPTOR, call_for_object)
        .add("ask", ANY_DESCRIPTOR, call_named::<bool>)
        .add("count", ANY_DESCRIPTOR, call_named::<i32>)
        .add("tell", ANY_DESCRIPTOR, call_named::<()>)
        .add("hasMethod", ANY_DESCRIPTOR, has_method)
        .add("newAdapter", ANY_DESCRIPTOR, new_adapter);
}
