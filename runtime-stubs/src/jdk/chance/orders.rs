//! Orders that nothing specifies: of `Set.of` and `Map.of`, of a folder, and of reflected members.

use execution::{Premise, checking};
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Value, Vm};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::jdk::callers::Caller;
use crate::jdk::reflect::reflected_method;

const IMMUTABLE_COLLECTIONS: &str = "java/util/ImmutableCollections";

/// The seed of the order that the program is about to learn. With zero it is the plain one.
fn seed_of_order(cx: &mut Context) -> Outcome<u64> {
    checking(cx).note(Premise::Orders);
    checking(cx).arbitrary()
}

/// Puts the names in a folder in the order in which the program gets them.
pub fn order_folder(
    cx: &mut Context,
    sorted: impl IntoIterator<Item = Vec<u8>>,
) -> Outcome<Vec<Vec<u8>>> {
    let mut names = Vec::from_iter(sorted);
    if names.len() > 1 && Caller::nearest(cx).is_program() {
        let seed = seed_of_order(cx)?;
        if seed != 0 {
            names.sort_by_key(|name| xxh3_64_with_seed(name, seed));
        }
    }
    Ok(names)
}

/// The JDK's salt decides only where an iteration starts, and in which direction it goes.
pub(super) fn salt_immutable_collections(vm: &mut Vm) {
    let class = vm.jdk_class(IMMUTABLE_COLLECTIONS).expect("the boot has used it");
    let salt = xxh3_64_with_seed(IMMUTABLE_COLLECTIONS.as_bytes(), vm.salt()) as u32;
    vm.raw_set_static(class, "SALT32L", i64::from(salt));
    vm.raw_set_static(class, "REVERSE", salt & 1 == 0);
}

fn iterate(cx: &mut Context, size: usize) -> Outcome<Ref> {
    if size > 1 && Caller::served(cx).is_program() {
        seed_of_order(cx)?;
    }
    Err(Trap::original())
}

/// A set of one has a plain object in the place of its second element.
fn iterate_pair(cx: &mut Context, set: Ref) -> Outcome<Ref> {
    let class = cx.jdk_class(IMMUTABLE_COLLECTIONS)?;
    let is_single = cx.raw_get::<Ref>(set, "e1") == cx.raw_get_static(class, "EMPTY");
    iterate(cx, if is_single { 1 } else { 2 })
}

fn new_iterator(cx: &mut Context, _iterator: Ref, collection: Ref) -> Outcome<Ref> {
    let size = cx.raw_get::<i32>(collection, "size");
    iterate(cx, size as usize)
}

/// A method of `Class` that copies its cached members for the caller of `getMethods` and the like.
/// As on HotSpot, the members of one class stay together.
fn copy_members(cx: &mut Context, copier: &'static str, members: Ref) -> Outcome<Ref> {
    if cx.array_length(members) < 2 || !Caller::direct(cx, 1).is_program() {
        return Err(Trap::original());
    }
    let seed = seed_of_order(cx)?;
    let given = cx.raw_elements::<Ref>(members);
    let mut ordered = given.clone();
    let class_of = |member: &Ref| reflected_method(cx, *member).class;
    for of_class in ordered.chunk_by_mut(|one, other| class_of(one) == class_of(other)) {
        of_class.sort_by_cached_key(|&member| {
            let method = reflected_method(cx, member);
            xxh3_64_with_seed([method.name, method.descriptor].concat().as_bytes(), seed)
        });
    }
    if seed == 0 || ordered == given {
        return Err(Trap::original());
    }
    let component = cx.class_of(members).component.expect("it is an array");
    let ordered = cx.new_reference_array(component, &ordered);
    let copier = cx.program.core().class.methods().iter().find(|it| it.name == copier);
    Err(Trap::tail_call(copier.expect("it is running"), &[ordered.to_register()]))
}

pub fn register(natives: &mut Natives) {
    for name in ["iterator", "toArray", "forEach"] {
        natives.class("java/util/ImmutableCollections$Set12").add(
            name,
            ANY_DESCRIPTOR,
            iterate_pair,
        );
    }
    for iterator in [
        "java/util/ImmutableCollections$SetN$SetNIterator",
        "java/util/ImmutableCollections$MapN$MapNIterator",
    ] {
        natives.class(iterator).add("<init>", ANY_DESCRIPTOR, new_iterator);
    }
    for copier in ["copyMethods", "copyConstructors"] {
        natives.class("java/lang/Class").add(
            copier,
            ANY_DESCRIPTOR,
            move |cx: &mut Context, members: Ref| copy_members(cx, copier, members),
        );
    }
}
