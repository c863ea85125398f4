//! What a model answers when it expands a state.

use super::{ActiveFormula, Actor, StateId};

/// All that can happen in one state. With no successors, every execution ends here.
#[derive(Debug)]
pub struct Expansion<Fault> {
    /// In the order in which the model would like them tried.
    pub successors: Vec<Successor>,
    /// Only faults unlike any that the model has given before.
    pub faults: Vec<Fault>,
    /// The actors that can move here, also if that ends the execution or fails.
    pub enabled: Vec<Actor>,
    /// How many actors are alive but cannot move.
    pub blocked: u32,
    /// The transitions that were run, those that end an execution included.
    pub transitions: u32,
    /// An execution can come to its proper end here. For formulas, it then repeats this state.
    pub may_end: bool,
    /// The formulas in force. The first state has none, and a successor's list starts with this
    /// one's.
    pub formulas: Vec<ActiveFormula>,
    /// A move serves a request from outside. Those may come for ever, and that is no livelock.
    pub serves_request: bool,
}

impl<Fault> Default for Expansion<Fault> {
    fn default() -> Self {
        Self {
            successors: Vec::new(),
            faults: Vec::new(),
            enabled: Vec::new(),
            blocked: 0,
            transitions: 0,
            may_end: false,
            formulas: Vec::new(),
            serves_request: false,
        }
    }
}

impl<Fault> Expansion<Fault> {
    pub fn clear(&mut self) {
        self.successors.clear();
        self.faults.clear();
        self.enabled.clear();
        self.blocked = 0;
        self.transitions = 0;
        self.may_end = false;
        self.formulas.clear();
        self.serves_request = false;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Successor {
    pub actor: Actor,
    pub state: StateId,
    /// How unpromising the state is, by the [`super::Guide`]. It orders states and never drops one.
    pub estimate: u64,
    /// The cost of this move. Under the two distances it has the estimate's unit.
    pub cost: u32,
    pub footprint: FootprintMask,
    /// The move may defeat an attempt of another actor, which the model does not show as a move.
    pub contends: bool,
    /// The move need never come, however often its actor moves from this state.
    pub is_unsure: bool,
    /// It cannot come for ever, so no cycle has it.
    pub is_transient: bool,
}

impl Successor {
    /// The estimate of a state that leads to no target.
    pub const HOPELESS: u64 = u64::MAX;

    /// A move about which nothing more is known.
    pub fn new(actor: Actor, state: StateId) -> Self {
        Self {
            actor,
            state,
            estimate: 0,
            cost: 1,
            footprint: FootprintMask::EVERYTHING,
            contends: false,
            is_unsure: false,
            is_transient: false,
        }
    }
}

/// The shared objects that a move uses, each hashed to one bit.
///
/// An object should get the same bit in neighbouring states. Taking a lock, waking an actor and
/// the like are writes. No proof rests on these masks, so they may err either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FootprintMask {
    pub reads: u64,
    pub writes: u64,
}

impl FootprintMask {
    pub const EVERYTHING: Self = Self { reads: u64::MAX, writes: u64::MAX };

    pub fn union(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }

    /// Whether the order of two moves may matter.
    pub fn conflicts_with(self, other: Self) -> bool {
        self.writes & (other.reads | other.writes) != 0 || self.reads & other.writes != 0
    }
}
