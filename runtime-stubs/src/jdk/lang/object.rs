//! `java.lang.Object`, apart from its waits and from `getClass`, which mocks change, and
//! `java.lang.Enum`.

use jvm::{ANY_DESCRIPTOR, ClassRef, Mode, Natives, Outcome, Ref, Trap, Vm};

use super::COPIES;
use super::array_copy::is_copied_by_element;

/// No copy is atomic, so other threads may run between the parts of a shared original.
fn clone(vm: &mut Vm, object: Ref) -> Outcome<Ref> {
    let class = vm.class_of(object);
    if class.is_array() {
        if vm.array_length(object) > 1 && is_copied_by_element(vm, object) {
            return Err(COPIES.tail_call(vm, "cloneArray", &[object]));
        }
    } else if !class.is_subtype_of(vm.jdk_class("java/lang/Cloneable")?) {
        return Err(Trap::raise("java/lang/CloneNotSupportedException", class.java_name()));
    } else if vm.is_searching() && vm.is_shared(object) && !vm.is_in_step() {
        let copy = vm.allocate(class);
        return Err(COPIES.tail_call(vm, "copyFields", &[object, copy]));
    }
    vm.clone_object(object)
}

/// Copies the instance field at a position, counted from the topmost class. False if there is none.
fn copy_field(vm: &mut Vm, from: Ref, to: Ref, position: i32) -> Outcome<bool> {
    let classes: Vec<ClassRef> = vm.class_of(from).lineage().collect();
    let mut fields =
        classes.into_iter().rev().flat_map(|it| it.fields()).filter(|it| !it.is_static());
    let Some(field) = fields.nth(position as usize) else { return Ok(false) };
    vm.access_field(from, field, Mode::Read)?;
    vm.write_field(to, field, vm.read_field(from, field));
    Ok(true)
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/Object").add("hashCode", "()I", Vm::identity_hash).add(
        "clone",
        "()Ljava/lang/Object;",
        clone,
    );
    natives.class(COPIES.0).add("copyField", ANY_DESCRIPTOR, copy_field);
    // Since JDK 21 the constant caches its hash in a field, which would split states.
    natives.class("java/lang/Enum").add("hashCode", "()I", Vm::identity_hash);
}
