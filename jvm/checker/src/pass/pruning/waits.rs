//! Says who can set a blocked thread going.
//!
//! The clock is not among them. While a thread of a persistent set can move, a deadline passes only
//! if it may come early, and then no set is chosen, or if that thread cycles for ever, and then it
//! comes back to where it was.

use execution::{Awaited, Execution, Wait};
use mc_core::pruning::ActorSet;
use vm::Blocker;

pub(super) struct Enabling {
    pub awaited: Option<Awaited>,
    /// One of these must move first, unless `ends_by_conflict`. An interrupt is a conflict always.
    pub enablers: ActorSet,
    /// Whoever comes to conflict with `awaited` may end the wait as well.
    pub ends_by_conflict: bool,
}

impl Enabling {
    /// For the thread that has just blocked.
    pub fn of(Execution { vm, rules }: &Execution) -> Self {
        const ANYBODY: ActorSet = ActorSet::MAX;
        let bit = |thread: usize| 1_u32.checked_shl(thread as u32).unwrap_or(ANYBODY);
        let (thread, blocker) = (vm.running.thread, vm.running.blocker);
        let awaited = Awaited::of(vm, rules.facts(), blocker);
        let wait = Wait::of(vm, rules.facts(), thread, blocker);
        let holders = wait.holders().iter().fold(0, |set, &it| set | bit(it));
        let (enablers, ends_by_conflict) = match wait {
            _ if matches!(blocker, Blocker::Park | Blocker::Sleep) => (0, true),
            Wait::Monitor { .. } | Wait::Initialization { .. } => (holders, false),
            // The end of a thread notifies without an access.
            Wait::End(object) => {
                let owner = vm.monitor(object).0.map_or(0, bit);
                (vm.thread_number(object).map_or(ANYBODY, bit) | owner, true)
            }
            Wait::Notification(object) if !vm.is_instance(object, vm.program.core().thread) => {
                (vm.monitor(object).0.map_or(0, bit), true)
            }
            Wait::Lock { .. } => {
                let is_interruptible =
                    matches!(blocker, Blocker::Synchronizer { is_interruptible: true, .. });
                (holders, holders == 0 || is_interruptible)
            }
            Wait::Condition { owner, .. } => (owner.map_or(0, bit), true),
            Wait::Library(_) if awaited.is_some() => (0, true),
            Wait::Notification(_) | Wait::Sleep | Wait::Carrier(_) | Wait::Library(_) => {
                (ANYBODY, false)
            }
        };
        Self { awaited, enablers, ends_by_conflict }
    }
}
