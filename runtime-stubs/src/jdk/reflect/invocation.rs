//! `Method.invoke` and `Constructor.newInstance`.
//!
//! Each call gets a new accessor, of the support class `Invocation`, so that none is in a state.
//! The JDK's own accessors would count calls, generate classes or build method handles.

use classfile::access;
use classfile::descriptor::{self, BasicType};
use execution::checking;
use vm::{
    ANY_DESCRIPTOR, ClassRef, Context, MethodRef, Mode, Natives, Outcome, Ref, Trap, Value, Vm,
    widen,
};

use super::members::{new_executable, reflected_method};
use super::{ILLEGAL_ARGUMENT, boxes, new_instance};

const ACCESSOR: &str = "jdk/internal/heddle/Invocation";
const INSTANTIATION: &str = "java/lang/InstantiationException";

/// `class` is the mirror of what a constructor's accessor allocates.
fn new_accessor(cx: &mut Context, executable: Ref, class: Ref) -> Outcome<Ref> {
    let accessor = new_instance(cx, ACCESSOR)?;
    cx.raw_set(accessor, "executable", executable);
    cx.raw_set(accessor, "instantiated", class);
    Ok(accessor)
}

fn acquire_constructor_accessor(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let class = cx.raw_get(this, "clazz");
    // JDK 17 has checked this already.
    if cx.jdk_release() >= 21 && cx.mirrored_class(class).access & access::ENUM != 0 {
        return Err(Trap::raise(ILLEGAL_ARGUMENT, "Cannot reflectively create enum objects"));
    }
    new_accessor(cx, this, class)
}

/// A constructor that allocates `class`, but runs the constructor of a superclass.
fn serialization_constructor(
    cx: &mut Context,
    _factory: Ref,
    class: Ref,
    run: Ref,
) -> Outcome<Ref> {
    let (method, allocated) = (reflected_method(cx, run), cx.mirrored_class(class));
    if !allocated.is_subtype_of(method.class) {
        let message = format!("{method:?} not a superclass of {allocated:?}");
        return Err(Trap::raise("java/lang/UnsupportedOperationException", message));
    }
    let constructor = new_executable(cx, method)?;
    let accessor = new_accessor(cx, constructor, class)?;
    cx.raw_set(constructor, "constructorAccessor", accessor);
    cx.raw_set(constructor, "override", true);
    Ok(constructor)
}

fn allocate(cx: &mut Context, class: Ref) -> Outcome<Ref> {
    match cx.mirrored_class(class) {
        class if class.access & access::ABSTRACT != 0 => Err(Trap::raise_plain(INSTANTIATION)),
        class if class.name == "java/lang/Class" => {
            Err(Trap::raise(INSTANTIATION, "Can not instantiate java.lang.Class"))
        }
        class => cx.new_object(class),
    }
}

/// Does all that may throw without an `InvocationTargetException`. Returns a copy of the arguments,
/// which no other thread can change.
fn prepare(cx: &mut Context, executable: Ref, receiver: Ref, arguments: Ref) -> Outcome<Ref> {
    let method = reflected_method(cx, executable);
    cx.initialize(method.class)?;
    if !method.is_static() && !cx.is_instance(receiver.non_null()?, method.class) {
        return Err(wrong_receiver(cx, method, cx.class_of(receiver)));
    }
    let expected = descriptor::parameters(method.descriptor).count();
    let given = if arguments.is_null() { 0 } else { cx.array_length(arguments) };
    if given != expected {
        let counts = format!(": {given} expected: {expected}");
        let counts = if cx.jdk_release() >= 21 { &counts } else { "" };
        return Err(Trap::raise(ILLEGAL_ARGUMENT, format!("wrong number of arguments{counts}")));
    }
    if given == 0 {
        return Ok(Ref::NULL);
    }
    cx.announce_elements(arguments, 0..given, Mode::Read)?;
    convert_arguments(cx, executable, arguments)?;
    let arguments = cx.raw_elements::<Ref>(arguments);
    Ok(cx.new_array_from(&arguments))
}

fn wrong_receiver(vm: &Vm, method: MethodRef, class: ClassRef) -> Trap {
    let message = if vm.jdk_release() >= 22 {
        format!("object of type {} is not an instance of {:?}", class.java_name(), method.class)
    } else {
        "object is not an instance of declaring class".to_owned()
    };
    Trap::raise(ILLEGAL_ARGUMENT, message)
}

fn convert_arguments(vm: &Vm, executable: Ref, arguments: Ref) -> Outcome<Vec<u64>> {
    let types = vm.raw_elements::<Ref>(vm.raw_get(executable, "parameterTypes"));
    let convert = |(position, &wanted)| {
        let argument: Ref = vm.raw_element(arguments, position);
        boxes::convert(vm, argument, vm.mirrored_class(wanted)).ok_or_else(|| {
            if argument.is_null() {
                Trap::raise_plain(ILLEGAL_ARGUMENT)
            } else {
                Trap::raise(ILLEGAL_ARGUMENT, "argument type mismatch")
            }
        })
    };
    types.iter().enumerate().map(convert).collect()
}

/// Calls with prepared arguments. The Java declarations differ in how they take the result. The
/// receiver comes first, where call protocols look for it.
fn call(cx: &mut Context, receiver: Ref, executable: Ref, arguments: Ref) -> Outcome<()> {
    let mut method = reflected_method(cx, executable);
    if method.is_signature_polymorphic() {
        let class = method.class.name.rsplit('/').next().unwrap_or_default();
        let message = format!("{class}.{} cannot be invoked reflectively", method.name);
        return Err(Trap::raise("java/lang/UnsupportedOperationException", message));
    }
    checking(cx).call_reflectively(method)?;
    let mut registers = convert_arguments(cx, executable, arguments)?;
    if !method.is_static() {
        registers.insert(0, receiver.to_register());
        if method.name != "<init>" {
            method = cx.class_of(receiver).select(method)?;
        }
    }
    Err(Trap::tail_call(method, &registers))
}

fn box_result(cx: &mut Context, primitive: Ref, bits: i64) -> Outcome<Ref> {
    let primitive: BasicType = cx.mirrored_class(primitive).basic_type;
    let register = widen(primitive, bits.to_register());
    Err(Trap::tail_call(boxes::value_of(cx, primitive)?, &[register]))
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/reflect/Method").add(
        "acquireMethodAccessor",
        ANY_DESCRIPTOR,
        |cx: &mut Context, this: Ref| new_accessor(cx, this, Ref::NULL),
    );
    natives.class("java/lang/reflect/Constructor").add(
        "acquireConstructorAccessor",
        ANY_DESCRIPTOR,
        acquire_constructor_accessor,
    );
    natives.class("jdk/internal/reflect/ReflectionFactory").add(
        "generateConstructor",
        ANY_DESCRIPTOR,
        serialization_constructor,
    );
    natives
        .class(ACCESSOR)
        .add("allocate", ANY_DESCRIPTOR, allocate)
        .add("prepare", ANY_DESCRIPTOR, prepare)
        .add("callVoid", ANY_DESCRIPTOR, call)
        .add("callObject", ANY_DESCRIPTOR, call)
        .add("callPrimitive", ANY_DESCRIPTOR, call)
        .add("box", ANY_DESCRIPTOR, box_result);
}
