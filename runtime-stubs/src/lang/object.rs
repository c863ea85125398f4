//! `java.lang.Object`, apart from its waits, and `java.lang.Enum`.

use jvm::{Natives, Outcome, Ref, Trap, Vm};

use super::COPIES;
use super::array_copy::is_copied_by_element;
use crate::libraries::mockito::apparent_class;

fn clone(vm: &mut Vm, object: Ref) -> Outcome<Ref> {
    let class = vm.class_of(object);
    if !class.is_array() {
        if !class.is_subtype_of(vm.jdk_class("java/lang/Cloneable")?) {
            return Err(Trap::raise("java/lang/CloneNotSupportedException", class.java_name()));
        }
    } else if vm.array_length(object) > 1 && is_copied_by_element(vm, object) {
        return Err(COPIES.tail_call(vm, "cloneArray", &[object]));
    }
    vm.clone_object(object)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Object")
        .add("getClass", "()Ljava/lang/Class;", |vm: &mut Vm, object: Ref| {
            Ok(vm.mirror(apparent_class(vm, vm.class_of(object))))
        })
        .add("hashCode", "()I", Vm::identity_hash)
        .add("clone", "()Ljava/lang/Object;", clone);
    // Since JDK 21 the constant caches its hash in a field, which would split states.
    natives.class("java/lang/Enum").add("hashCode", "()I", Vm::identity_hash);
}
