//! Counts the deadlines that daemons meet once nothing else of a test is left.

use vm::{Outcome, Vm};

use super::Checking;

/// The count stops here.
pub const MAX_DAEMON_DEADLINES: i32 = 64;

/// The key of the count, from when it has begun.
const MET: &str = "deadlines of daemons";

impl Checking<'_> {
    /// How many have been met since this was first called.
    pub fn count_daemon_deadlines(&mut self) -> Outcome<i32> {
        if let Some(met) = met(self.vm) {
            return Ok(met);
        }
        self.ordered_in_time(true)?;
        store(self.vm, 0);
        Ok(0)
    }

    /// The running thread's timed wait has run out.
    pub(super) fn note_daemon_deadline(&mut self) {
        if self.rules.has_test_ended(self.vm)
            && let Some(met) = met(self.vm)
        {
            store(self.vm, MAX_DAEMON_DEADLINES.min(met + 1));
        }
    }
}

fn met(vm: &Vm) -> Option<i32> {
    Some(vm.table_get(MET)).filter(|it| !it.is_null()).map(|it| vm.raw_element(it, 0))
}

fn store(vm: &mut Vm, met: i32) {
    let met = vm.new_array_from(&[met]);
    vm.table_put(MET, met);
}
