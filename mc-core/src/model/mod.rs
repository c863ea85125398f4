//! What a search needs from the system that it explores.

mod capabilities;
mod expansion;
mod ltl;
mod request;
mod sampling;

pub use capabilities::{Forget, Fork, Guided, Liveness, Ltl, Metered, Prune, Step};
pub use expansion::{Expansion, FootprintMask, Successor};
pub use ltl::{ActiveFormula, LtlCounterexample, Suffix};
pub use request::{Guide, Request, Window};
pub use sampling::{Operation, Sample, SampleEnd, Sampled, Scheduler, Task};

/// A transition system.
///
/// Between two restarts, the same request gives a state the same successors in the same order,
/// unless it allows pruning.
///
/// What only some searches use is a trait of its own. A model that implements one offers it by
/// returning `Some(self)` from the matching `as_` method.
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
        request: Request,
        expansion: &mut Expansion<Self::Fault>,
    ) -> Result<(), Halt>;

    /// Called when a pass has no state left to expand. `Halt::Restart` asks for another pass.
    fn finish(&mut self) -> Result<(), Halt>;

    /// Called after [`Model::finish`], with whether the pass has left nothing out. `Halt::Restart`
    /// asks for a pass over a larger system.
    fn next_round(&mut self, _is_proved: bool) -> Result<(), Halt> {
        Ok(())
    }

    /// Explains a fault of the last state of `path`, which leads there from the first state.
    /// The path may pass a state more than once.
    fn explain(&mut self, path: &[StateId], fault: Self::Fault) -> Self::Counterexample;

    /// The bytes that the model holds, its store included.
    fn memory(&self) -> usize;

    /// Whether nothing that this pass has seen calls for a restart. A strategy asks before it
    /// draws a conclusion from a part of the states.
    fn assumptions_hold(&mut self) -> bool {
        true
    }

    /// Needed by a model that leaves successors out under [`Request::may_prune`].
    fn as_prune(&mut self) -> Option<&mut dyn Prune> {
        None
    }

    /// Without it, a race-guided search has no window but the whole system.
    fn as_guided(&mut self) -> Option<&mut dyn Guided> {
        None
    }

    /// Without it, a search for livelocks is refused as unsupported.
    fn as_liveness(&mut self) -> Option<&mut dyn Liveness<Self::Counterexample>> {
        None
    }

    /// Needed in each pass whose expansions may have [`Expansion::formulas`].
    fn as_ltl(&mut self) -> Option<&mut dyn Ltl<Self::Counterexample>> {
        None
    }

    /// Without it, sampling walks through stored states. The answer may change at a restart.
    fn as_sample(&mut self) -> Option<&mut dyn Sample<Self::Counterexample>> {
        None
    }

    /// Without it, a walk expands each state in full.
    fn as_step(&mut self) -> Option<&mut dyn Step<Self::Fault>> {
        None
    }

    /// Without it, every state stays stored until the pass ends.
    fn as_forget(&mut self) -> Option<&mut dyn Forget> {
        None
    }

    /// Without it, every transition counts as a short one.
    fn as_metered(&mut self) -> Option<&mut dyn Metered> {
        None
    }
}

/// A stored state. Ids are nearly dense, so a search keeps its marks in plain vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(pub u32);

/// Whoever takes a transition, and whom fairness is about: a thread, or the clock.
pub type Actor = u16;

/// Why a pass cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// An assumption of the model failed. The model refines it, and the search starts over.
    Restart,
    /// The system needs something that the model lacks.
    Unsupported(String),
    /// The model could not decide something within its limits.
    Incomplete(String),
    /// The system is malformed.
    BadInput(String),
}
