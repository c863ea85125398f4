//! Identity hashes.

use execution::{Premise, checking};
use vm::{Context, Natives, Outcome, Ref, Vm};

use crate::jdk::callers::Caller;

/// The tables of the JDK, by the starts of their names. They work as well with equal hashes.
const TABLES: [&str; 6] = [
    "java/util/HashMap",
    "java/util/concurrent/ConcurrentHashMap",
    "java/util/Hashtable",
    "java/util/IdentityHashMap",
    "java/util/ImmutableCollections",
    "java/util/WeakHashMap",
];

pub fn hash_code(cx: &mut Context, object: Ref) -> Outcome<i32> {
    if Caller::served(cx).is_program() {
        checking(cx).arbitrary()?;
        checking(cx).note(Premise::IdentityHashes);
        if !is_for_table(cx) {
            checking(cx).show_hash_of(object)?;
        }
    }
    let hashing = checking(cx).hashing_for(object);
    cx.identity_hash(object, hashing)
}

fn is_for_table(vm: &Vm) -> bool {
    let caller = vm.top().body.method;
    caller.name != "hashCode" && TABLES.iter().any(|table| caller.class.name.starts_with(table))
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/Object").add("hashCode", "()I", hash_code);
    // Since JDK 21 the constant caches its hash in a field, which would split states.
    natives.class("java/lang/Enum").add("hashCode", "()I", hash_code);
    natives.class("java/lang/System").add(
        "identityHashCode",
        "(Ljava/lang/Object;)I",
        |cx: &mut Context, object: Ref| {
            if object.is_null() { Ok(0) } else { hash_code(cx, object) }
        },
    );
}
