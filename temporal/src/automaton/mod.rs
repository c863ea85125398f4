//! Büchi automata for the violations of formulas.
//!
//! A formula is brought into few operators (`terms`), unfolded into states (`tableau`), and the
//! result made small (`simplify`). Edges are labelled with sets of letters (`guards`).

mod guards;
mod simplify;
mod tableau;
mod terms;

use std::fmt;

use crate::formula::{Formula, Letter};
use guards::{Decisions, Guard, Guards};
use terms::Terms;

pub type State = u32;

const MAX_STATES: usize = 4096;
/// About a second.
const MAX_WORK: usize = 5_000_000;

/// A Büchi automaton that accepts the infinite words that violate a formula.
#[derive(Clone, Debug)]
pub struct Automaton {
    vertices: Vec<Vertex>,
    decisions: Decisions,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Vertex {
    /// At most one for each target, and none that no letter takes.
    edges: Vec<(State, Guard)>,
    accepting: bool,
    doomed: bool,
}

/// A translation was given up. It can be exponential in the length of the formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooLarge {
    States,
    Work,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            TooLarge::States => write!(f, "its automaton has more than {MAX_STATES} states"),
            TooLarge::Work => write!(f, "its automaton takes more than {MAX_WORK} steps to build"),
        }?;
        write!(f, "; split it into several formulas")
    }
}

impl std::error::Error for TooLarge {}

impl Automaton {
    /// The state before the first letter.
    pub const START: State = 0;

    pub fn of_violations(formula: &Formula) -> Result<Automaton, TooLarge> {
        let mut terms = Terms::new();
        let violation = !formula.value(&mut terms);
        let mut guards = Guards::new();
        let vertices = tableau::unfold(&terms, violation, &mut guards)?;
        let vertices = simplify::simplify(vertices, &mut guards)?;
        Ok(Automaton { vertices, decisions: guards.into_decisions() })
    }

    /// States are numbered from zero.
    pub fn state_count(&self) -> usize {
        self.vertices.len()
    }

    /// Where `letter` leads. No state but the start is one from which nothing is accepted.
    pub fn successors(&self, state: State, letter: Letter) -> impl Iterator<Item = State> {
        let edges = self.vertices[state as usize].edges.iter();
        edges.filter(move |edge| self.decisions.admit(edge.1, letter)).map(|edge| edge.0)
    }

    /// A run is accepted if it passes such states infinitely often.
    pub fn is_accepting(&self, state: State) -> bool {
        self.vertices[state as usize].accepting
    }

    /// If so, every continuation is accepted: the word read so far already violates the formula.
    pub fn is_doomed(&self, state: State) -> bool {
        self.vertices[state as usize].doomed
    }

    /// Whether `letter`, repeated for ever, is accepted from `state`.
    pub fn accepts_for_ever(&self, state: State, letter: Letter) -> bool {
        let after = |from| beyond(self.state_count(), [from], |s| self.successors(s, letter));
        (0..)
            .zip(after(state))
            .any(|(s, seen)| seen && self.is_accepting(s) && after(s)[s as usize])
    }
}

/// For each of `count` states, whether one or more steps lead to it from one of `roots`.
fn beyond<I: Iterator<Item = State>>(
    count: usize,
    roots: impl IntoIterator<Item = State>,
    step: impl Fn(State) -> I,
) -> Vec<bool> {
    let mut seen = vec![false; count];
    let mut pending = Vec::from_iter(roots);
    while let Some(state) = pending.pop() {
        pending.extend(step(state).filter(|&s| !std::mem::replace(&mut seen[s as usize], true)));
    }
    seen
}
