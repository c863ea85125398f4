//! Java PathFinder's counters, which there outlive backtracking.
//!
//! Their values depend on the order of that tool's search, so no trace could replay them. Here each
//! execution has its own. A value is *exact* if JPF would have the same: no search could have come
//! back to any point since the counter was set. Any other may be used only where the difference
//! cannot show (`uses`).

mod uses;

use std::collections::BTreeMap;

use crate::{Outcome, Shortcut, Trap, Vm};

const KEY: &str = "counters";

/// Nobody reads a counter, so they need not split states.
const UNREAD: Shortcut = Shortcut::always("unread-counters");
/// No counter is set during the search, so other executions can only have added to it.
const GROWING: Shortcut = Shortcut::always("growing-counters");

#[derive(Clone, Copy, Default)]
struct Counter {
    value: i32,
    /// It has been set during the search, and there has been no choice since.
    is_exact: bool,
}

impl Vm {
    /// The new value, as the result of the running native. There is no counter with a negative id.
    pub fn add_to_counter(&mut self, id: i32, amount: i32) -> Outcome<i32> {
        let is_read = uses::is_used(self.stack.top());
        if id < 0 || !is_read && self.assumes(UNREAD) {
            return Ok(0);
        }
        self.revoke(UNREAD)?;
        self.ordered_in_time(self.has_company())?;
        let mut counters = self.counters();
        let counter = counters.entry(id).or_default();
        counter.value = counter.value.wrapping_add(amount);
        let Counter { value, is_exact } = *counter;
        if is_read && self.is_searching() && !is_exact {
            let least = self.assumes(GROWING).then_some(value);
            if uses::may_matter(self.stack.top(), least) {
                return Err(Trap::unsupported(format!(
                    "a use of the value of JPF's counter {id} after a choice or the start of a \
                     thread, where it depends on the order of JPF's search; to count within one \
                     execution, use a field"
                )));
            }
        }
        if amount != 0 {
            self.store_counters(&counters);
        }
        Ok(value)
    }

    pub fn set_counter(&mut self, id: i32, value: i32) -> Outcome<()> {
        if id < 0 || self.assumes(UNREAD) {
            return Ok(());
        }
        self.revoke(GROWING)?;
        self.ordered_in_time(self.has_company())?;
        let mut counters = self.counters();
        counters
            .insert(id, Counter { value, is_exact: self.is_searching() && !self.has_company() });
        self.store_counters(&counters);
        Ok(())
    }

    /// At a point to which a search comes back: a choice, or the start of a thread.
    pub(crate) fn blur_counters(&mut self) {
        let mut counters = self.counters();
        if counters.values().any(|counter| counter.is_exact) {
            counters.values_mut().for_each(|counter| counter.is_exact = false);
            self.store_counters(&counters);
        }
    }

    fn has_company(&self) -> bool {
        self.live_threads().len() > 1
    }

    fn counters(&self) -> BTreeMap<i32, Counter> {
        let stored = self.table_get(KEY);
        let words = if stored.is_null() { Vec::new() } else { self.elements::<i32>(stored) };
        let entry =
            |words: &[i32]| (words[0], Counter { value: words[1], is_exact: words[2] != 0 });
        words.chunks_exact(3).map(entry).collect()
    }

    fn store_counters(&mut self, counters: &BTreeMap<i32, Counter>) {
        let words = counters.iter().flat_map(|(&id, it)| [id, it.value, it.is_exact.into()]);
        let stored = self.new_array_from(&Vec::from_iter(words));
        self.table_put(KEY, stored);
    }
}
