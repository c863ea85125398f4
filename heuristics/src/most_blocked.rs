use mc_core::Successor;
use mc_core::strategy::{Facts, Heuristic};

/// Prefers the successors of states with more blocked actors, which are nearer to a deadlock.
#[derive(Default)]
pub struct MostBlocked;

impl Heuristic for MostBlocked {
    fn costs(&mut self, parent: &Facts<'_>, successors: &[Successor]) -> impl Iterator<Item = u64> {
        std::iter::repeat_n(u64::from(u32::MAX - parent.blocked), successors.len())
    }
}
