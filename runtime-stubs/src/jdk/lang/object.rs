//! `Object.clone`.

use execution::rules;
use vm::{ANY_DESCRIPTOR, ClassRef, Context, Natives, Outcome, Ref, Touches, Trap, Value};

use super::COPIES;
use super::array_copy::{is_copied_by_element, reach_of_source};

/// No copy is atomic, so other threads may run between the parts of a shared original.
fn clone(cx: &mut Context, object: Ref) -> Outcome<Ref> {
    let class = cx.class_of(object);
    if class.is_array() {
        let is_divisible = cx.array_length(object) > usize::from(!rules(cx).reorders());
        if is_divisible && is_copied_by_element(cx, object) {
            return Err(COPIES.tail_call(cx, "cloneArray", &[object]));
        }
    } else if !class.is_subtype_of(cx.jdk_class("java/lang/Cloneable")?) {
        return Err(Trap::raise("java/lang/CloneNotSupportedException", class.java_name()));
    } else if rules(cx).is_searching(cx) && cx.is_shared(object) && !cx.is_in_region() {
        let copy = cx.allocate(class);
        return Err(COPIES.tail_call(cx, "copyFields", &[object, copy]));
    }
    cx.clone_object(object)
}

fn reach_of_clone(touches: &mut Touches, arguments: &[u64]) -> Option<()> {
    let object = Ref::from_register(arguments[0]);
    match touches.class(object)?.is_array() {
        true => reach_of_source(touches, object)?,
        false => _ = touches.unshared(object)?,
    }
    touches.read(object)
}

/// Copies the instance field at a position, counted from the topmost class. False if there is none.
fn copy_field(cx: &mut Context, from: Ref, to: Ref, position: i32) -> Outcome<bool> {
    let classes: Vec<ClassRef> = cx.class_of(from).lineage().collect();
    let mut fields =
        classes.into_iter().rev().flat_map(|it| it.fields()).filter(|it| !it.is_static());
    let Some(field) = fields.nth(position as usize) else { return Ok(false) };
    let register = cx.read(from, field)?;
    cx.raw_write(to, field, register);
    Ok(true)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Object")
        .add("clone", "()Ljava/lang/Object;", clone)
        .reaching(reach_of_clone)
        .add("getClass", "()Ljava/lang/Class;", |cx: &mut Context, object: Ref| {
            let class = cx.class_of(object);
            Ok(cx.mirror(class))
        })
        .reaching(|touches, arguments| {
            touches.mirror(touches.class(Ref::from_register(arguments[0]))?)
        });
    natives.class(COPIES.0).add("copyField", ANY_DESCRIPTOR, copy_field);
}
