//! What a model and a search tell each other about temporal formulas.

use std::hash::{Hash, Hasher};

use temporal::{Automaton, Letter};

/// A formula that is in force in a state.
#[derive(Clone, Copy)]
pub struct ActiveFormula {
    /// It accepts the executions that break the formula. Its address stands for the formula.
    pub automaton: &'static Automaton,
    /// The truth of the formula's propositions in the state.
    pub letter: Letter,
}

/// An execution that breaks a formula. Each hop is the index of a successor in the expansion of
/// the state before it.
#[derive(Debug, PartialEq, Eq)]
pub struct LtlCounterexample {
    /// From the first state.
    pub stem: Vec<usize>,
    /// Which of the formulas after the stem it is.
    pub formula: usize,
    pub suffix: Suffix,
    /// For a cycle, where the automaton is after reading each state that a hop of it leaves.
    pub run: Vec<temporal::State>,
}

/// What follows the stem of a counterexample.
#[derive(Debug, PartialEq, Eq)]
pub enum Suffix {
    /// The formula is broken whatever follows the stem.
    Any,
    /// The execution ends.
    End,
    /// These hops repeat for ever, fairly.
    Cycle(Vec<usize>),
}

impl ActiveFormula {
    fn identity(self) -> (*const Automaton, Letter) {
        (self.automaton, self.letter)
    }
}

impl PartialEq for ActiveFormula {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for ActiveFormula {}

impl Hash for ActiveFormula {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl std::fmt::Debug for ActiveFormula {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.identity().fmt(out)
    }
}
