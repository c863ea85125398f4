//! What a strategy asks of one expansion.

/// How to expand a state. The default asks for every successor, and for no measurement.
///
/// Several strategies may share one model, so any two expansions may come with different requests.
/// A request changes no state's identity, and a model may ignore any part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// How to fill [`super::Successor::estimate`] and [`super::Successor::cost`].
    pub guide: Guide,
    /// Whether [`super::Successor::footprint`] is wanted.
    pub wants_footprints: bool,
    /// The moves of actors outside the window may be left out. Every fault must still be one of
    /// the whole system: actors that are merely held back make no deadlock.
    pub window: Option<Window>,
    /// The successors that a proof does not need may be left out, as [`super::Prune`] describes.
    pub may_prune: bool,
    /// States are expanded level by level, so nearly each has a successor with a higher id.
    pub is_breadth_first: bool,
}

/// What a model measures for a heuristic search. A lower estimate is more promising.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Guide {
    /// Nothing.
    #[default]
    None,
    /// The estimate falls with the number of blocked actors in the successor.
    Blocked,
    /// The estimate is 0 for a move that takes a branch for the first time, and otherwise grows
    /// with how often its rarest branch has been taken.
    Coverage,
    /// The cost weighs the move's reads, writes and communications, and the search prefers paths
    /// with a low sum. The estimate is 0.
    Structural,
    /// The estimate says how far the values are from making a target's condition fail.
    Goal,
    /// The estimate is the distance to a target in the control flow graph. It never exceeds the sum
    /// of the costs on a path there, and is [`super::Successor::HOPELESS`] if there is no such
    /// path.
    Distance,
    /// The same, with each call returning to its own caller.
    ContextDistance,
    /// The estimate is what the system itself says.
    User,
}

/// The model's name for a set of actors to search alone. The same set keeps its name for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window(pub u32);
