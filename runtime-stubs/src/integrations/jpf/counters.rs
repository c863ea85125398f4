//! Java PathFinder's counters, which there outlive backtracking.
//!
//! Their values depend on the order of that tool's search, so no trace could replay them. Here each
//! execution has its own. A value is *exact* if JPF would have the same: no search could have come
//! back to any point since the counter was set. Any other may be used only where the difference
//! cannot show (`uses`).

use std::collections::BTreeMap;

use execution::{checking, rules};
use vm::{Context, Outcome, Trap, Vm};

use super::uses;
use crate::table::Model;
use crate::table::invalidation::Invalidation::Event;

const KEY: &str = "counters";

pub static UNREAD: Model = Model::always(
    "unread-counters",
    "Nobody reads one of JPF's counters, so they need not split states.",
)
.invalidated_by(&[Event("a use of the value that `getCounter` or `incrementCounter` returns")]);
pub static GROWING: Model = Model::always(
    "growing-counters",
    "None of JPF's counters is set during the search, so other executions can only have added \
     to it.",
)
.invalidated_by(&[Event("`setCounter` or `resetCounter`, once `unread-counters` is invalid")]);

#[derive(Clone, Copy, Default)]
struct Counter {
    value: i32,
    /// It has been set during the search, and there has been no choice since.
    is_exact: bool,
}

/// The new value, as the result of the running native. There is no counter with a negative id.
pub fn add(cx: &mut Context, id: i32, amount: i32) -> Outcome<i32> {
    let is_read = uses::is_used(cx.running.stack.top());
    if id < 0 || !is_read && UNREAD.holds(cx) {
        return Ok(0);
    }
    UNREAD.report_event(cx)?;
    let has_company = has_company(cx);
    checking(cx).ordered_in_time(has_company)?;
    let mut counters = load(cx);
    let counter = counters.entry(id).or_default();
    counter.value = counter.value.wrapping_add(amount);
    let Counter { value, is_exact } = *counter;
    if is_read && rules(cx).is_searching(cx) && !is_exact {
        let least = GROWING.holds(cx).then_some(value);
        if uses::may_matter(cx.running.stack.top(), least) {
            return Err(Trap::unsupported(format!(
                "a use of the value of JPF's counter {id} after a choice or the start of a \
                     thread, where it depends on the order of JPF's search; to count within one \
                     execution, use a field"
            )));
        }
    }
    if amount != 0 {
        store(cx, &counters);
    }
    Ok(value)
}

pub fn set(cx: &mut Context, id: i32, value: i32) -> Outcome<()> {
    if id < 0 || UNREAD.holds(cx) {
        return Ok(());
    }
    GROWING.report_event(cx)?;
    let has_company = has_company(cx);
    checking(cx).ordered_in_time(has_company)?;
    let mut counters = load(cx);
    counters.insert(id, Counter { value, is_exact: rules(cx).is_searching(cx) && !has_company });
    store(cx, &counters);
    Ok(())
}

/// At a point to which a search comes back: a choice, or the start of a thread.
pub fn blur(vm: &mut Vm) {
    let mut counters = load(vm);
    if counters.values().any(|counter| counter.is_exact) {
        counters.values_mut().for_each(|counter| counter.is_exact = false);
        store(vm, &counters);
    }
}

fn has_company(vm: &Vm) -> bool {
    vm.live_threads().len() > 1
}

fn load(vm: &Vm) -> BTreeMap<i32, Counter> {
    let stored = vm.table_get(KEY);
    let words = if stored.is_null() { Vec::new() } else { vm.raw_elements::<i32>(stored) };
    let entry = |words: &[i32]| (words[0], Counter { value: words[1], is_exact: words[2] != 0 });
    words.chunks_exact(3).map(entry).collect()
}

fn store(vm: &mut Vm, counters: &BTreeMap<i32, Counter>) {
    let words = counters.iter().flat_map(|(&id, it)| [id, it.value, it.is_exact.into()]);
    let stored = vm.new_array_from(&Vec::from_iter(words));
    vm.table_put(KEY, stored);
}
