//! `LongAdder`, and the sizes of the concurrent maps.
//!
//! Under contention a count is spread over cells, and a map counts an entry after it has put it in.
//! Only a sum that overlaps an update can tell, so the updates are whole steps until one does.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Shortcut, Trap, Vm};

use super::steps::{self, original_apart};

pub(super) const ADDER: Shortcut = Shortcut::reduction("long-adder");

/// Adders only count up by one. Any sum is then the count at some moment, overlap or not.
pub(super) const COUNTING: Shortcut = Shortcut::reduction("counting-adders");

/// Which cell takes a contended update is a matter of random numbers.
pub(super) const CELLS: Shortcut = Shortcut::reduction("counter-cells");

pub(super) const HASH_MAP_SIZE: Shortcut = Shortcut::reduction("hash-map-size");
pub(super) const SKIP_LIST_SIZE: Shortcut = Shortcut::reduction("skip-list-size");

/// Announces a sum that begins with this field.
fn begin_sum(vm: &mut Vm, shortcut: Shortcut, counter: Ref, field: &str) -> Outcome<()> {
    let field = vm.class_of(counter).lineage().filter(|class| class.is_system).find_map(|class| {
        class.field_named(field) //
    });
    vm.assumes_unless_overlapped(shortcut, counter, field.expect("the JDK's class has it"))?;
    Ok(())
}

fn add(vm: &mut Vm, _adder: Ref, amount: i64) -> Outcome<()> {
    if amount != 1 {
        vm.revoke(COUNTING)?;
    }
    Err(steps::original(vm, ADDER))
}

fn sum(vm: &mut Vm, adder: Ref) -> Outcome<i64> {
    if !vm.assumes(COUNTING) {
        begin_sum(vm, ADDER, adder, "base")?;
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
        begin_sum(vm, HASH_MAP_SIZE, map, "baseCount")?;
    }
    Err(Trap::original())
}

fn skip_list_size(vm: &mut Vm, map: Ref) -> Outcome<i32> {
    begin_sum(vm, SKIP_LIST_SIZE, map, "adder")?;
    match vm.get(map, "adder") {
        Ref::NULL => {}
        adder => begin_sum(vm, SKIP_LIST_SIZE, adder, "base")?,
    }
    Err(Trap::original())
}

/// A map's `addCount`. The JDK's own maps, which nobody measures, keep it in their steps.
fn count_entry(vm: &mut Vm, shortcut: Shortcut) -> Outcome<()> {
    const MAPS: [&str; 3] =
        ["java/util/concurrent/Concurrent", "java/util/Collections$", "java/util/Abstract"];
    if vm.assumes(shortcut) {
        return Err(Trap::original());
    }
    let mut callers = vm.frames().map(|place| place.method.class);
    let caller = callers.find(|class| !MAPS.iter().any(|map| class.name.starts_with(map)));
    Err(if caller.is_some_and(|it| it.is_system) {
        Trap::original()
    } else {
        original_apart(false)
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
        .class("java/util/concurrent/ConcurrentHashMap")
        .add("sumCount", "()J", hash_map_size)
        .add("addCount", ANY_DESCRIPTOR, |vm: &mut Vm| count_entry(vm, HASH_MAP_SIZE))
        .add_raw("fullAddCount", ANY_DESCRIPTOR, steps::step(CELLS));
    natives
        .class("java/util/concurrent/ConcurrentSkipListMap")
        .add("size", "()I", skip_list_size)
        .add("addCount", ANY_DESCRIPTOR, |vm: &mut Vm| count_entry(vm, SKIP_LIST_SIZE));
}
