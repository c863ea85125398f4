//! What a search needs from the system that it explores.

/// A stored state. Ids are dense, so a search keeps its marks in plain vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(pub u32);

/// A transition system.
///
/// Between two restarts, expanding a state always gives the same successors in the same order.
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
    fn explain(&mut self, path: &[StateId], fault: Self::Fault) -> Self::Counterexample;

    /// Explains a fair cycle. `stem` leads from the first state to the one where `cycle` starts
    /// and ends. Each hop is the index of a successor in the expansion of the state before it.
    fn explain_cycle(&mut self, stem: &[StateId], cycle: &[usize]) -> Self::Counterexample;

    /// The bytes that the model holds, its store included.
    fn memory(&self) -> usize;
}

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
}

impl<Fault> Default for Expansion<Fault> {
    fn default() -> Self {
        Self {
            successors: Vec::new(),
            faults: Vec::new(),
            enabled: Vec::new(),
            blocked: 0,
            transitions: 0,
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
    }
}

/// Whoever takes a transition, and whom fairness is about: a thread, or the clock.
pub type Actor = u16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Successor {
    pub actor: Actor,
    pub state: StateId,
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
