//! Temporal formulas and their automata. Knows no Java.

mod automaton;
mod formula;
mod syntax;

pub use automaton::{Automaton, State, TooLarge};
pub use formula::{Formula, Letter, Proposition, is_proposition_name};
pub use syntax::SyntaxError;
