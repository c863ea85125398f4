//! `LongAdder`, and the sizes of the concurrent maps.
//!
//! Under contention a count is spread over cells, and a map counts an entry after it has put it in.
//! Only a sum that overlaps an update can tell, so the updates are atomic until one does.

use vm::{Context, FieldRef, Native, Outcome, Ref, Trap, TypedNative, Value, Vm};

use super::callbacks::{MAP_CALLERS, MapUser, map_user};
use super::classes::{HASH_MAP, SKIP_LIST};
use super::hash_table::RESIZING;
use super::lingering;
use crate::table::atomicity::Rule::{Atomic, AtomicIf, Custom};
use crate::table::atomicity::original_apart;
use crate::table::invalidation::Invalidation::{Call, CallIf, Overlap};
use crate::table::methods::of;
use crate::table::roles::{LINGERING_WRAPPER, is_called_by};
use crate::table::{Model, UnderTest};

const LONG_ADDER: &str = "java/util/concurrent/atomic/LongAdder";
const COUNTS: &str = "as part of the update; without the assumption, apart from it";
const CHECKS: &str = "as it is, while the search looks for an overlap";

pub static HASH_MAP_SIZE: Model = Model::new(
    "hash-map-size",
    "Nobody measures a `ConcurrentHashMap` during an update, or resizes it.",
)
.rules(&[
    Custom(of(HASH_MAP, "addCount"), || count_entry(&HASH_MAP_SIZE, "countInHashMap"), COUNTS),
    Custom(of(HASH_MAP, "sumCount()J"), || hash_map_size.erase(), CHECKS),
])
.invalidated_by(&[Overlap(of(HASH_MAP, "sumCount"), "an update"), RESIZING])
.roles(MAP_CALLERS)
.under_test(UnderTest::Dropped);

pub static SKIP_LIST_SIZE: Model =
    Model::new("skip-list-size", "Nobody measures a `ConcurrentSkipListMap` during an update.")
        .rules(&[
            Custom(
                of(SKIP_LIST, "addCount"),
                || count_entry(&SKIP_LIST_SIZE, "countInSkipList"),
                COUNTS,
            ),
            Custom(of(SKIP_LIST, "size()I"), || skip_list_size.erase(), CHECKS),
        ])
        .invalidated_by(&[Overlap(of(SKIP_LIST, "size"), "an update")])
        .under_test(UnderTest::Dropped);

pub static PASSED_ON: Model = Model::new(
    "passed-on-updates",
    "`hash-map-size` and `skip-list-size` also cover an update that the JDK makes for the program, \
     as `Properties` and `Collections.addAll` do.",
)
.never_invalidated("Those two are checked. In a trace that lacks it, such a count runs as it is.");

pub static ADDER: Model = Model::new(
    "long-adder",
    "No sum of a `LongAdder` overlaps an update, or `counting-adders` holds.",
)
.rules(&[
    Atomic(of(LONG_ADDER, "add(J)V")),
    Custom(of(LONG_ADDER, "sum reset sumThenReset"), || sum.erase(), CHECKS),
])
.invalidated_by(&[Overlap(
    of(LONG_ADDER, "sum reset sumThenReset"),
    "an update, once `counting-adders` is invalid",
)])
.under_test(UnderTest::Dropped);

pub static COUNTING: Model = Model::new(
    "counting-adders",
    "Adders only count up by one. Any sum is then the count at some moment, overlap or \
     not.",
)
.invalidated_by(&[
    CallIf(of(LONG_ADDER, "add(J)V"), |_, arguments| arguments[1] != 1, "the amount is not one"),
    Call(of(LONG_ADDER, "reset sumThenReset")),
])
.under_test(UnderTest::Dropped);

pub static CELLS: Model =
    Model::new("counter-cells", "Nobody can tell which cell takes a contended update.")
        .rules(&[
            // An accumulator's function may depend on how the updates are grouped.
            AtomicIf(
                of("java/util/concurrent/atomic/Striped64", "longAccumulate"),
                |_, arguments| Ref::from_register(arguments[2]).is_null(),
                "it adds, and applies no accumulator's function",
            ),
            Atomic(of(HASH_MAP, "fullAddCount")),
        ])
        .never_invalidated("The cell is a matter of random numbers, and only the sum is shown.")
        .under_test(UnderTest::Dropped);

/// An adder that has never been contended adds to its base, which is all that it accesses.
pub fn is_in_addition(vm: &Vm) -> bool {
    let mut methods = vm.frames().take(2).map(|place| place.method);
    let Some(add) = methods.position(|it| it.name == "add" && it.class.name == LONG_ADDER) else {
        return false;
    };
    let stack = &vm.running.stack;
    let adder = stack
        .receiver(stack.frames.len() - 1 - add)
        .or_else(|| stack.receiver(stack.frames.len() - 1));
    adder.is_some_and(|it| vm.raw_get::<Ref>(it, "cells").is_null())
}

/// The field with which a sum begins.
pub(super) fn first_of_sum(vm: &Vm, counter: Ref) -> FieldRef {
    let mut classes = vm.class_of(counter).lineage().filter(|class| class.is_system);
    let names = ["baseCount", "adder", "base"];
    let field = classes.find_map(|class| names.iter().find_map(|name| class.field_named(name)));
    field.expect("it is a map or an adder")
}

fn begin_sum(cx: &mut Context, model: &Model, counter: Ref) -> Outcome<()> {
    model.holds_unless_overlapped(cx, counter, first_of_sum(cx, counter)).map(drop)
}

fn sum(cx: &mut Context, adder: Ref) -> Outcome<i64> {
    if !COUNTING.holds(cx) {
        begin_sum(cx, &ADDER, adder)?;
    }
    Err(Trap::original())
}

fn hash_map_size(cx: &mut Context, map: Ref) -> Outcome<i64> {
    if !cx.is_in_region() {
        begin_sum(cx, &HASH_MAP_SIZE, map)?;
    }
    Err(Trap::original())
}

fn skip_list_size(cx: &mut Context, map: Ref) -> Outcome<i32> {
    begin_sum(cx, &SKIP_LIST_SIZE, map)?;
    match cx.raw_get(map, "adder") {
        Ref::NULL => {}
        adder => begin_sum(cx, &SKIP_LIST_SIZE, adder)?,
    }
    Err(Trap::original())
}

/// A map's `addCount`. The JDK's own maps keep it in their regions, and do not linger.
fn count_entry(model: &'static Model, wrapper: &'static str) -> Native {
    Box::new(move |cx, arguments| {
        if is_called_by(cx, LINGERING_WRAPPER) {
            return Err(Trap::original().atomically());
        }
        let lingers = match map_user(cx) {
            MapUser::Program => model.holds(cx),
            MapUser::JdkForProgram => model.holds(cx) && PASSED_ON.holds(cx),
            MapUser::Jdk => return Err(Trap::original()),
        };
        Err(if lingers { lingering::wrap(cx, wrapper, arguments) } else { original_apart(false) })
    })
}
