//! What a search needs from the system that it explores.

/// A stored state. Ids are nearly dense, so a search keeps its marks in plain vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(pub u32);

/// A transition system.
///
/// Between two restarts, expanding a state always gives the same successors in the same order.
///
/// The methods with a default serve particular strategies. Several strategies may take turns on
/// one model, so those that set a mode are called often, between any two expansions. They must be
/// cheap, change no state's identity, and last through restarts.
pub trait Model {
    /// Something wrong in a state or on a transition out of it, before it is explained.
    type Fault;
    /// A fault, with the execution that leads to it.
    type Counterexample;

    /// Begins a pass. Ids from earlier passes mean nothing afterwards.
    ///
    /// The model may run for long here, so it polls `out_of_budget`, which it tells how many bytes
    /// it holds, and which returns the reason to stop.
    fn start(&mut self, out_of_budget: &dyn Fn(usize) -> Option<String>) -> Result<StateId, Halt>;

    /// Fills the cleared `expansion` with all that can happen in `state`.
    ///
    /// Faults left in `expansion` are explained even when this halts.
    fn expand(
        &mut self,
        state: StateId,
        expansion: &mut Expansion<Self::Fault>,
    ) -> Result<(), Halt>;

    /// Called when a pass has no state left to expand. `Halt::Restart` asks for another pass.
    fn finish(&mut self) -> Result<(), Halt>;

    /// Explains a fault of the last state of `path`, which leads there from the first state.
    /// The path may pass a state more than once.
    fn explain(&mut self, path: &[StateId], fault: Self::Fault) -> Self::Counterexample;

    /// Explains a fair cycle. `stem` leads from the first state to the one where `cycle` starts
    /// and ends. Each hop is the index of a successor in the expansion of the state before it.
    fn explain_cycle(&mut self, stem: &[StateId], cycle: &[usize]) -> Self::Counterexample;

    /// Whether the expansions of this pass may have [`Expansion::watches`]. They must then leave out
    /// no successor, whatever [`Model::prune`] allows.
    fn has_formulas(&self) -> bool {
        false
    }

    fn explain_breach(&mut self, _breach: crate::Breach) -> Self::Counterexample {
        unreachable!("a model without formulas breaks none")
    }

    /// The bytes that the model holds, its store included.
    fn memory(&self) -> usize;

    /// Comes before the first pass. The search asks for [`Model::memory`] only between expansions.
    /// A model that can take much within one enters that in the meter first, and clears it after.
    fn book_memory_in(&mut self, _meter: crate::Meter) {}

    /// Whether nothing that this pass has seen calls for a restart. A strategy asks before it
    /// draws a conclusion from a part of the states.
    fn assumptions_hold(&mut self) -> bool {
        true
    }

    /// All the work done so far. It only grows, is the same on every run, and is roughly in
    /// proportion to time, with 1,000 for a short transition.
    fn work(&self) -> u64 {
        0
    }

    /// Says how to fill [`Successor::estimate`] and [`Successor::cost`] from now on.
    fn guide_by(&mut self, _guide: Guide) {}

    /// Says whether [`Successor::touches`] is wanted from now on. At first it is not.
    fn note_touches(&mut self, _is_wanted: bool) {}

    /// Says whether `expand` may leave out the successors that a proof does not need. It then
    /// serves one search in a pass, which expands every successor that it gets and all that
    /// [`Model::reopen`] gives. Such a search finds every fault, but no fair cycle.
    fn prune(&mut self, _is_allowed: bool) {}

    /// Appends the states whose pruned expansion has turned out to be too small.
    fn reopen(&mut self, _states: &mut Vec<StateId>) {}

    /// Turns a path of pruned successors into one of plain ones, to a state with the same faults.
    fn realize(&mut self, path: Vec<StateId>) -> Vec<StateId> {
        path
    }

    /// Appends the actors that are alive in `state`, without running any. A model that appends
    /// none is never asked to [`Model::step`].
    fn actors(&mut self, _state: StateId, _actors: &mut Vec<Actor>) {}

    /// Fills the cleared `expansion` with the moves of one living actor, and returns `true`.
    ///
    /// They must be among those that `expand` gives. `enabled` holds the actor if it can move, and
    /// stays empty if it is blocked. Faults of the moves themselves are given, but those that take
    /// a look at all actors, such as a deadlock, are not. Returns `false` if only `expand` can
    /// tell what the actor may do, as when it waits for a deadline.
    fn step(
        &mut self,
        _state: StateId,
        _actor: Actor,
        _expansion: &mut Expansion<Self::Fault>,
    ) -> Result<bool, Halt> {
        Ok(false)
    }

    /// Drops every stored state and frees its memory, but keeps what was learnt and found.
    ///
    /// Returns the new id of the first state, and all other ids lose their meaning. Successors
    /// still come in the same order. A model that cannot forget returns `None`.
    fn forget(&mut self) -> Option<StateId> {
        None
    }

    /// A hash of the content of `state`, which is the same after [`Model::forget`].
    fn fingerprint(&mut self, _state: StateId) -> Option<u64> {
        None
    }

    /// Runs one execution from the first state, scheduled by `seed` and cut off if it is long, and
    /// looks for signs of trouble in it. Ids keep their meaning.
    ///
    /// Returns the windows for all the signs seen so far, narrowest first, and none if there is no
    /// sign. A fault that it meets is given by the next expansion, or left for a search to find.
    fn watch(&mut self, _seed: u64) -> Result<Vec<Window>, Halt> {
        Ok(Vec::new())
    }

    /// From now on `expand` may leave out the moves of actors outside the window, and with `None`
    /// it leaves out nothing again. Every fault must still be one of the whole system: actors that
    /// are merely held back make no deadlock. Explanations must work under any window.
    fn confine(&mut self, _window: Option<Window>) {}
}

/// A model that several threads can explore at once.
pub trait Fork: Model<Counterexample: Send> + Send + Sized {
    /// A model for another worker, for the rest of this pass, in the same mode.
    ///
    /// All forks give a state the same id and the same successors, and together they give each
    /// fault once. The `memory` of a fork leaves out what it shares. It is never asked to `start`,
    /// `finish` or `forget`.
    fn fork(&mut self) -> Self;

    /// Takes over all that a fork has learnt and found, and its `work`.
    fn absorb(&mut self, fork: Self);

    /// About how many bytes a fork copies.
    fn fork_bytes(&self) -> usize;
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
    /// of the costs on a path there, and is [`Successor::HOPELESS`] if there is no such path.
    Distance,
    /// The same, with each call returning to its own caller.
    ContextDistance,
    /// The estimate is what the system itself says.
    User,
}

/// The model's name for a set of actors to search alone. The same set keeps its name for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window(pub u32);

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
    /// The formulas in force. The first state has none, and a successor's list starts with this one's.
    pub watches: Vec<crate::Watch>,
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
            watches: Vec::new(),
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
        self.watches.clear();
        self.serves_request = false;
    }
}

/// Whoever takes a transition, and whom fairness is about: a thread, or the clock.
pub type Actor = u16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Successor {
    pub actor: Actor,
    pub state: StateId,
    /// How unpromising the state is, by the [`Guide`]. It orders states and never drops one.
    pub estimate: u64,
    /// The cost of this move. Under the two distances it has the estimate's unit.
    pub cost: u32,
    pub touches: Touches,
}

impl Successor {
    /// The estimate of a state that leads to no target.
    pub const HOPELESS: u64 = u64::MAX;

    /// A move about which nothing more is known.
    pub fn new(actor: Actor, state: StateId) -> Self {
        Self { actor, state, estimate: 0, cost: 1, touches: Touches::EVERYTHING }
    }
}

/// The shared objects that a move uses, each hashed to one bit.
///
/// An object should get the same bit in neighbouring states. Taking a lock, waking an actor and
/// the like are writes. No proof rests on these masks, so they may err either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Touches {
    pub reads: u64,
    pub writes: u64,
}

impl Touches {
    pub const EVERYTHING: Self = Self { reads: u64::MAX, writes: u64::MAX };

    pub fn union(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }

    /// Whether the order of two moves may matter.
    pub fn conflicts_with(self, other: Self) -> bool {
        self.writes & (other.reads | other.writes) != 0 || self.reads & other.writes != 0
    }
}

/// Why a pass cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// An assumption of the model failed. It has learnt from that, and the search starts over.
    Restart,
    /// The system needs something that the model lacks.
    Unsupported(String),
    /// The model could not decide something within its limits.
    Incomplete(String),
    /// The system is malformed.
    BadInput(String),
}
