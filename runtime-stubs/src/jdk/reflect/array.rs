//! `java.lang.reflect.Array`.

use classfile::assemble::wrapper_class;
use classfile::descriptor::BasicType;
use vm::{
    ANY_DESCRIPTOR, ARRAY_BASE_OFFSET, ClassRef, Context, Mode, Natives, Order, Outcome, Ref, Trap,
    Value, Variable, Vm,
};

use super::{ILLEGAL_ARGUMENT, boxes, new_instance};

/// JVMS 4.3.2.
const MAX_DIMENSIONS: usize = 255;

fn new_array(cx: &mut Context, component: Ref, length: i32) -> Outcome<Ref> {
    let component = cx.mirrored_class(component.non_null()?);
    if length >= 0 {
        check_component(component, 1)?;
    }
    cx.new_array(component, length)
}

fn new_multi_array(cx: &mut Context, element: Ref, lengths: Ref) -> Outcome<Ref> {
    let element = cx.mirrored_class(element.non_null()?);
    let dimensions = cx.array_length(lengths.non_null()?);
    if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
        return Err(Trap::raise(ILLEGAL_ARGUMENT, "Wrong number of dimensions"));
    }
    check_component(element, dimensions)?;
    cx.announce_elements(lengths, 0..dimensions, Mode::Read)?;
    let class = (0..dimensions).fold(element, |component, _| cx.array_of(component));
    cx.new_multi_array(class, &cx.raw_elements(lengths))
}

fn check_component(component: ClassRef, added_dimensions: usize) -> Outcome<()> {
    let dimensions = component.name.bytes().take_while(|&byte| byte == b'[').count();
    if component.basic_type == BasicType::Void || dimensions + added_dimensions > MAX_DIMENSIONS {
        return Err(Trap::raise_plain(ILLEGAL_ARGUMENT));
    }
    Ok(())
}

fn component_of(vm: &Vm, array: Ref) -> Outcome<ClassRef> {
    let component = vm.class_of(array.non_null()?).component;
    component.ok_or_else(|| Trap::raise(ILLEGAL_ARGUMENT, "Argument is not an array"))
}

fn primitive_component_of(vm: &Vm, array: Ref) -> Outcome<BasicType> {
    match component_of(vm, array)?.basic_type {
        BasicType::Reference => {
            Err(Trap::raise(ILLEGAL_ARGUMENT, "Argument is not an array of primitive type"))
        }
        primitive => Ok(primitive),
    }
}

fn offset_of(vm: &Vm, array: Ref, index: i32) -> Outcome<i64> {
    if !(0..vm.array_length(array) as i32).contains(&index) {
        return Err(Trap::raise_plain("java/lang/ArrayIndexOutOfBoundsException"));
    }
    Ok(ARRAY_BASE_OFFSET + i64::from(index) * vm.element_type(array).size() as i64)
}

fn read(cx: &mut Context, array: Ref, index: i32) -> Outcome<u64> {
    let element =
        Variable::at_offset(cx, array, offset_of(cx, array, index)?, cx.element_type(array))?;
    cx.load(element, Order::Plain)
}

fn write(cx: &mut Context, array: Ref, offset: i64, register: u64) -> Outcome<()> {
    let element = Variable::at_offset(cx, array, offset, cx.element_type(array))?;
    cx.store(element, Order::Plain, register)
}

fn mismatch() -> Trap {
    Trap::raise(ILLEGAL_ARGUMENT, "argument type mismatch")
}

/// As on HotSpot, a box is always a new one.
fn get(cx: &mut Context, array: Ref, index: i32) -> Outcome<Ref> {
    let element = component_of(cx, array)?.basic_type;
    if element == BasicType::Reference {
        return read(cx, array, index).map(Ref::from_register);
    }
    let object = new_instance(cx, wrapper_class(element))?;
    let register = read(cx, array, index)?;
    let value = cx.class_of(object).field_named("value").expect("a box has a value");
    cx.raw_write(object, value, register);
    Ok(object)
}

fn get_primitive<T: Value>(cx: &mut Context, array: Ref, index: i32) -> Outcome<T> {
    let element = primitive_component_of(cx, array)?;
    let register = boxes::widen(read(cx, array, index)?, element, T::TYPE);
    register.map(T::from_register).ok_or_else(mismatch)
}

fn set(cx: &mut Context, array: Ref, index: i32, value: Ref) -> Outcome<()> {
    let component = component_of(cx, array)?;
    if component.is_primitive() && value.is_null() {
        return Err(Trap::raise_plain(ILLEGAL_ARGUMENT));
    }
    let offset = offset_of(cx, array, index)?;
    match boxes::convert(cx, value, component) {
        Some(register) => write(cx, array, offset, register),
        None if component.is_primitive() => Err(mismatch()),
        None => Err(Trap::raise(ILLEGAL_ARGUMENT, "array element type mismatch")),
    }
}

fn set_primitive<T: Value>(cx: &mut Context, array: Ref, index: i32, value: T) -> Outcome<()> {
    let element = primitive_component_of(cx, array)?;
    let offset = offset_of(cx, array, index)?;
    let register = boxes::widen(value.to_register(), T::TYPE, element).ok_or_else(mismatch)?;
    write(cx, array, offset, register)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/reflect/Array")
        .add("newArray", ANY_DESCRIPTOR, new_array)
        .reaching(|touches, arguments| touches.read_class(Ref::from_register(arguments[0])))
        .add("multiNewArray", ANY_DESCRIPTOR, new_multi_array)
        .add("getLength", ANY_DESCRIPTOR, |cx: &mut Context, array: Ref| {
            component_of(cx, array).map(|_| cx.array_length(array) as i32)
        })
        .pure();
    add_accessors!(natives.class("java/lang/reflect/Array"));
}
