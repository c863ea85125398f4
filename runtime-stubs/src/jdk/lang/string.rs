//! `java.lang.String`.

use execution::{checking, rules};
use vm::{Context, FieldRef, Natives, Outcome, Ref, Value};

const LATIN1: i8 = 0;

/// During a search it leaves the cache alone, as filling it would split states.
fn hash_code(cx: &mut Context, string: Ref) -> Outcome<i32> {
    let cache: FieldRef = cx.class_of(string).field_named("hash").expect("every JDK has it");
    let mut hash = i32::from_register(cx.raw_read(string, cache));
    if hash == 0 {
        let add = |hash: i32, unit: i32| hash.wrapping_mul(31).wrapping_add(unit);
        let value = cx.raw_get::<Ref>(string, "value").non_null()?;
        hash = match cx.raw_get(string, "coder") {
            LATIN1 => cx.raw_bytes(value).iter().map(|&it| it.into()).fold(0, add),
            _ => cx.text_utf16(string).into_iter().map(i32::from).fold(0, add),
        };
        if !rules(cx).is_searching(cx) {
            cx.raw_write(string, cache, hash.to_register());
        }
    }
    Ok(hash)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/String")
        .add("hashCode", "()I", hash_code)
        .reaching(|touches, arguments| touches.read_string(Ref::from_register(arguments[0])))
        .add("intern", "()Ljava/lang/String;", |cx: &mut Context, string: Ref| {
            checking(cx).intern(string)
        });
    natives.class("java/lang/StringUTF16").ignore("isBigEndian", "()Z");
}
