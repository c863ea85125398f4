//! `Verify.await`: a thread cannot move until a condition of the program's own is true.

use vm::{Blocker, Outcome, Ref, Suspension, Trap};

use super::Checking;
use crate::transition::MAX_TRANSITION_TICKS;

impl Checking<'_> {
    /// `condition` is a `BooleanSupplier`. The thread is in `depth` atomic blocks, which it leaves
    /// while it waits. Finding the condition true and going on in those blocks are one step.
    pub fn await_condition(&mut self, condition: Ref, depth: u32) -> Outcome<()> {
        // To find the condition false is no move, even where every operation would be one.
        let has_progressed = self.rules.transition.has_progressed;
        if !self.rules.transition.is_probe {
            self.pause_if_committed()?;
        }
        self.rules.transition.has_progressed = has_progressed;
        self.exchange_with_outside();
        if self.holds_now(condition)? {
            self.ordered_if(true)?;
            self.rules.transition.atomic_depth = depth;
            return Ok(());
        }
        while self.rules.transition.atomic_depth > 0 {
            self.end_atomic()?;
        }
        // Whoever ends an atomic block signals this object.
        let object = self.vm.state.base.table;
        let blocker =
            Blocker::Synchronizer { object, is_interruptible: false, wakes_spuriously: false };
        Err(self.context().block_on(blocker))
    }

    /// The condition runs within the waiting instruction, as an atomic block that is no progress.
    /// Its reads are checked for races, so each write that it could see becomes a place to switch.
    fn holds_now(&mut self, condition: Ref) -> Outcome<bool> {
        let before = self.rules.transition.clone();
        (self.rules.transition.atomic_depth, self.rules.transition.is_awaiting) = (1, true);
        let suspension = self.context().call_aside("evaluate", &[condition], MAX_TRANSITION_TICKS);
        let during = std::mem::replace(&mut self.rules.transition, before);
        let misdeed = match suspension {
            Suspension::Stopped(stop) => return Err(Trap::stop(*stop)),
            Suspension::Threw(throwable) => return Err(Trap::throw(throwable)),
            _ if during.picks_made > self.rules.transition.picks_made => "makes a choice",
            _ if during.clock_reads > self.rules.transition.clock_reads => "reads the clock",
            Suspension::Returned => return Ok(self.vm.running.result as u8 != 0),
            Suspension::Blocked => "has to wait itself",
            Suspension::Tick | Suspension::Pause => "does not return",
        };
        Err(self.misuse(format!("the condition of Verify.await {misdeed}")))
    }
}
