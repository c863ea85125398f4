//! What the program itself tells a search through `heddle.Verify`. It is no part of the state.

/// Those given in one move.
#[derive(Clone, Copy, Default)]
pub struct Hints {
    /// For the rest of this execution. Higher comes first.
    pub priority: Option<i32>,
    /// Whether the state that the move leads to comes before all others, or after them.
    pub is_interesting: Option<bool>,
}
