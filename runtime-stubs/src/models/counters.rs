//! `LongAdder`, and the sizes of the concurrent maps.
//!
//! Under contention a count is spread over cells, and a map counts an entry after it has put it in.
//! Only a sum that overlaps an update can tell, so the updates are whole steps until one does.

use jvm::{ANY_DESCRIPTOR, FieldRef, Native, Natives, Outcome, Ref, Shortcut, Trap, Vm};

use super::lingering;
use super::steps::{self, original_apart};

pub(super) const ADDER: Shortcut = Shortcut::reduction("long-adder");

/// Adders only count up by one. Any sum is then the count at some moment, overlap or not.
pub(super) const COUNTING: Shortcut = Shortcut::reduction("counting-adders");

/// Which cell takes a contended update is a matter of random numbers.
pub(super) const CELLS: Shortcut = Shortcut::reduction("counter-cells");

pub(super) const HASH_MAP_SIZE: Shortcut = Shortcut::reduction("hash-map-size");
pub(super) const SKIP_LIST_SIZE: Shortcut = Shortcut::reduction("skip-list-size");

pub(super) const HASH_MAP: &str = "java/util/concurrent/ConcurrentHashMap";
pub(super) const SKIP_LIST: &str = "java/util/concurrent/ConcurrentSkipListMap";

/// The field with which a sum begins.
pub(super) fn first_of_sum(vm: &Vm, counter: Ref) -> FieldRef {
    let mut classes = vm.class_of(counter).lineage().filter(|class| class.is_system);
    let names = ["baseCount", "adder", "base"];
    let field = classes.find_map(|class| names.iter().find_map(|name| class.field_named(name)));
    field.expect("it is a map or an adder")
}

fn begin_sum(vm: &mut Vm, shortcut: Shortcut, counter: Ref) -> Outcome<()> {
    vm.assumes_unless_overlapped(shortcut, counter, first_of_sum(vm, counter)).map(drop)
}

fn add(vm: &mut Vm, _adder: Ref, amount: i64) -> Outcome<()> {
    if amount != 1 {
        vm.revoke(COUNTING)?;
    }
    Err(steps::original(vm, ADDER))
}

fn sum(vm: &mut Vm, adder: Ref) -> Outcome<i64> {
    if !vm.assumes(COUNTING) {
        begin_sum(vm, ADDER, adder)?;
    }
    Err(Trap::original())
}

fn reset(vm: &mut Vm, adder: Ref) -> Outcome<i64> {
    vm.revoke(COUNTING)?;
    sum(vm, adder)
}

/// An accumulator's function may depend on how the updates are grouped, so it gets the real code.
fn accumulate_in_cell(vm: &mut Vm, _counter: Ref, _amount: i64, function: Ref) -> Outcome<()> {
    Err(if function.is_null() { steps::original(vm, CELLS) } else { Trap::original() })
}

fn hash_map_size(vm: &mut Vm, map: Ref) -> Outcome<i64> {
    if !vm.is_in_step() {
        begin_sum(vm, HASH_MAP_SIZE, map)?;
    }
    Err(Trap::original())
}

fn skip_list_size(vm: &mut Vm, map: Ref) -> Outcome<i32> {
    begin_sum(vm, SKIP_LIST_SIZE, map)?;
    match vm.get(map, "adder") {
        Ref::NULL => {}
        adder => begin_sum(vm, SKIP_LIST_SIZE, adder)?,
    }
    Err(Trap::original())
}

/// A map's `addCount`. The JDK's own maps, which nobody measures, keep it in their steps and do not
/// linger. The wrapper counts as the JDK's too.
fn count_entry(shortcut: Shortcut, wrapper: &'static str) -> Native {
    const MAPS: [&str; 3] =
        ["java/util/concurrent/Concurrent", "java/util/Collections$", "java/util/Abstract"];
    Box::new(move |vm, arguments| {
        let callers = vm.frames().map(|place| place.method.class);
        let caller = { callers }.find(|class| !MAPS.iter().any(|map| class.name.starts_with(map)));
        Err(match caller.is_some_and(|it| it.is_system) {
            true => Trap::original(),
            false if vm.assumes(shortcut) => lingering::wrap(vm, wrapper, arguments),
            false => original_apart(false),
        })
    })
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/util/concurrent/atomic/LongAdder")
        .add("add", "(J)V", add)
        .add("sum", "()J", sum)
        .add("reset", ANY_DESCRIPTOR, reset)
        .add("sumThenReset", "()J", reset);
    let cells = "java/util/concurrent/atomic/Striped64";
    natives.class(cells).add("longAccumulate", ANY_DESCRIPTOR, accumulate_in_cell);
    natives
        .class(HASH_MAP)
        .add("sumCount", "()J", hash_map_size)
        .add_raw("addCount", ANY_DESCRIPTOR, count_entry(HASH_MAP_SIZE, "countInHashMap"))
        .add_raw("fullAddCount", ANY_DESCRIPTOR, steps::step(CELLS));
    natives.class(SKIP_LIST).add("size", "()I", skip_list_size).add_raw(
        "addCount",
        ANY_DESCRIPTOR,
        count_entry(SKIP_LIST_SIZE, "countInSkipList"),
    );
}
