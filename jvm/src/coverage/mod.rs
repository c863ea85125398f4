//! Measures how much of the user's code has run. `docs/coverage.md` defines the measures.
//!
//! The marks live beside the shared code, not in the state, so they add up over all executions.

mod classes;
mod paths;
mod summary;
mod tally;

pub(crate) use classes::referenced_classes;
pub(crate) use paths::{OpenPaths, PathsByState};
pub(crate) use tally::Tally;

use std::sync::Arc;

use classfile::code::Pc;

use crate::Vm;
use crate::thread::Frame;

/// What the running turn knows about the branches that it takes.
#[derive(Clone, Default)]
pub(crate) struct Branches {
    pub open_paths: OpenPaths,
    /// Held while each branch that is taken is counted, not only the first time.
    counting: Option<Arc<()>>,
    /// The least number of earlier takings among the branches since this was cleared.
    pub rarest: Option<u32>,
}

impl Vm {
    /// Notes that the top frame goes from the watched branch at `pc` to `next`.
    #[cold]
    #[inline(never)]
    pub(crate) fn note_branch(&mut self, pc: Pc, next: Pc, jumps: bool) {
        let body = self.stack.top().body;
        let Some(tally) = &body.tally else { return };
        let frame = (self.current as u16, self.stack.frames.len() as u32 - 1);
        let is_done = tally.take(body, [pc, next], jumps, frame, &mut self.branches);
        if is_done && Arc::strong_count(&self.program.branch_counters) == 1 {
            body.code.ops[pc as usize].watch().inspect(|watch| watch.disarm(jumps));
        }
    }

    /// Notes where the frames that the running thread has changed are.
    #[inline]
    pub(crate) fn note_suspension(&self) {
        self.stack.frames.iter().skip(self.stack.untouched).for_each(Frame::note_place);
    }

    /// Turns the counting of every branch taken on or off.
    pub(crate) fn count_branches(&mut self, is_wanted: bool) {
        if is_wanted == self.branches.counting.is_some() {
            return;
        }
        self.branches.counting = is_wanted.then(|| Arc::clone(&self.program.branch_counters));
        if is_wanted {
            let classes = self.program.classes.iter().filter(|(_, class)| class.is_user_code);
            let methods = classes.flat_map(|(_, class)| class.methods());
            for body in methods.filter_map(|method| method.translated()) {
                body.tally.iter().for_each(|tally| tally.arm(&body.code));
            }
        }
    }
}

impl Frame {
    #[inline]
    pub(crate) fn note_place(&self) {
        if let Some(tally) = &self.body.tally {
            tally.reach(self.pc);
        }
    }
}
