//! `java.lang.String`.

use jvm::{FieldRef, Natives, Outcome, Ref, Value, Vm};

const LATIN1: i8 = 0;

/// During a search it leaves the cache alone, as filling it would split states.
fn hash_code(vm: &mut Vm, string: Ref) -> Outcome<i32> {
    let cache: FieldRef = vm.class_of(string).field_named("hash").expect("every JDK has it");
    let mut hash = i32::from_register(vm.read_field(string, cache));
    if hash == 0 {
        let add = |hash: i32, unit: i32| hash.wrapping_mul(31).wrapping_add(unit);
        let value = vm.get::<Ref>(string, "value").non_null()?;
        hash = match vm.get(string, "coder") {
            LATIN1 => vm.array_bytes(value).iter().map(|&it| it.into()).fold(0, add),
            _ => vm.text_utf16(string).into_iter().map(i32::from).fold(0, add),
        };
        if !vm.is_searching() {
            vm.write_field(string, cache, hash.to_register());
        }
    }
    Ok(hash)
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/String").add("hashCode", "()I", hash_code).add(
        "intern",
        "()Ljava/lang/String;",
        Vm::intern,
    );
    natives.class("java/lang/StringUTF16").ignore("isBigEndian", "()Z");
}
