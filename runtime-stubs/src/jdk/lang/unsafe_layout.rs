//! What `jdk.internal.misc.Unsafe` says about classes and their fields.

use classfile::access;
use vm::{
    ANY_DESCRIPTOR, ARRAY_BASE_OFFSET, ClassRef, Context, FieldRef, Natives, Outcome, Ref, Trap, Vm,
};

use crate::jdk::reflect::reflected_field;

fn named_field_offset(cx: &mut Context, _unsafe: Ref, class: Ref, name: Ref) -> Outcome<i64> {
    let name = cx.text(name);
    let field = cx.mirrored_class(class).fields().iter().find(|field| field.name == name);
    field.map(|field| field.offset()).ok_or_else(|| Trap::raise("java/lang/InternalError", name))
}

fn field_of(vm: &Vm, field: Ref, is_static: bool) -> Outcome<FieldRef> {
    Some(reflected_field(vm, field))
        .filter(|field| field.is_static() == is_static)
        .ok_or_else(|| Trap::raise_plain("java/lang/IllegalArgumentException"))
}

fn static_field_base(cx: &mut Context, _unsafe: Ref, field: Ref) -> Outcome<Ref> {
    let class = field_of(cx, field, true)?.class;
    Ok(cx.mirror(class))
}

fn allocate_instance(cx: &mut Context, _unsafe: Ref, class: Ref) -> Outcome<Ref> {
    let class = cx.mirrored_class(class.non_null()?);
    if class.file.is_none() || class.access & (access::ABSTRACT | access::INTERFACE) != 0 {
        return Err(Trap::raise("java/lang/InstantiationException", class.java_name()));
    }
    if class.name == "java/lang/Class" {
        return Err(Trap::raise("java/lang/IllegalAccessException", class.java_name()));
    }
    cx.new_object(class)
}

fn component(vm: &Vm, class: Ref) -> Outcome<ClassRef> {
    // HotSpot asks for this class, which does not exist.
    let missing =
        || Trap::raise("java/lang/NoClassDefFoundError", "java/lang/InvalidClassException");
    vm.mirrored_class(class).component.ok_or_else(missing)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/misc/Unsafe")
        .ignore("registerNatives", "()V")
        .add("objectFieldOffset0", ANY_DESCRIPTOR, |cx: &mut Context, _: Ref, field: Ref| {
            Ok(field_of(cx, field, false)?.offset())
        })
        .add("objectFieldOffset1", ANY_DESCRIPTOR, named_field_offset)
        .add("staticFieldOffset0", ANY_DESCRIPTOR, |cx: &mut Context, _: Ref, field: Ref| {
            Ok(field_of(cx, field, true)?.offset())
        })
        .add("staticFieldBase0", ANY_DESCRIPTOR, static_field_base)
        .add("arrayBaseOffset0", "(Ljava/lang/Class;)I", |cx: &mut Context, _: Ref, class: Ref| {
            component(cx, class).map(|_| ARRAY_BASE_OFFSET as i32)
        })
        .add("arrayIndexScale0", "(Ljava/lang/Class;)I", |cx: &mut Context, _: Ref, class: Ref| {
            Ok(component(cx, class)?.basic_type.size() as i32)
        })
        .add("allocateInstance", ANY_DESCRIPTOR, allocate_instance)
        .add("shouldBeInitialized0", ANY_DESCRIPTOR, |cx: &mut Context, _: Ref, class: Ref| {
            Ok(!cx.is_initialized(cx.mirrored_class(class)))
        })
        .add("ensureClassInitialized0", ANY_DESCRIPTOR, |cx: &mut Context, _: Ref, class: Ref| {
            cx.initialize(cx.mirrored_class(class))
        })
        .add("throwException", ANY_DESCRIPTOR, |_: &mut Context, _: Ref, throwable: Ref| {
            Outcome::<()>::Err(Trap::throw(throwable.non_null()?))
        })
        // The documented answer for a load average that cannot be had.
        .add("getLoadAverage0", "([DI)I", |_: &mut Context| Ok(-1));
    natives.class("jdk/internal/misc/ScopedMemoryAccess").ignore("registerNatives", "()V");
    natives.class("java/util/concurrent/atomic/AtomicLong").add(
        "VMSupportsCS8",
        "()Z",
        |_: &mut Context| Ok(true),
    );
}
