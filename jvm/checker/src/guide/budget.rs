//! Holds the analyses of a program's code to the budgets. In a large program they take seconds.

use std::time::Duration;

use mc_core::{Meter, Phase};
use vm::ClassRef;

/// What the distances take for each node and each edge of their graph.
const BYTES_PER_PART: usize = 150;
const TIME_PER_PART: Duration = Duration::from_nanos(200);

/// Each method gives `None` if the analysis has to be given up.
pub(super) struct AnalysisBudget(pub Option<Meter>);

impl AnalysisBudget {
    /// Whether a graph of so many nodes and edges could still be solved.
    pub fn allows(&mut self, parts: usize) -> Option<()> {
        let Some(meter) = &mut self.0 else { return Some(()) };
        let time = TIME_PER_PART * parts.try_into().unwrap_or(u32::MAX);
        let has_room = meter.check(parts * BYTES_PER_PART).is_none();
        (has_room && meter.has_time_for(time, Phase::Searching)).then_some(())
    }

    /// Translates all methods of the classes, which is most of the work that any analysis has.
    pub fn translate(&mut self, classes: &[ClassRef]) -> Option<()> {
        classes.iter().try_for_each(|class| {
            class.methods().iter().for_each(|method| _ = method.code());
            self.allows(0)
        })
    }
}
