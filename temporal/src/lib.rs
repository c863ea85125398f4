//! Temporal formulas, call protocols and their automata. Knows no Java.

#![forbid(unsafe_code)]

mod automaton;
mod formula;
mod partition;
mod protocol;
mod syntax;

pub use automaton::{Automaton, State, TooLarge};
pub use formula::{Formula, Letter, Proposition, is_proposition_name};
pub use protocol::{Call, Position, Protocol};
pub use syntax::SyntaxError;
