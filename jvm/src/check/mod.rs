//! Explores the executions of a program: the VM as a model for `mc_core`.

mod audit;
mod base;
mod bulletin;
mod checker;
mod deadlock;
mod events;
mod expansion;
mod forking;
mod happens_before;
mod imminence;
mod knowledge;
mod measures;
mod naming;
mod narration;
mod observer;
mod overlap;
mod races;
mod recording;
mod replay;
mod shrinking;
mod suite;
mod suspicions;
mod time;
mod transition;
mod turn;
mod watching;

pub use audit::{Audit, audit};
pub use checker::Checker;
pub(crate) use events::EventKind;
pub(crate) use knowledge::Knowledge;
pub use knowledge::Shortcut;
pub(crate) use observer::Observer;
pub use replay::replay;
pub use suite::{Suite, TestNote};
pub(crate) use turn::{Access, Lock, Turn};
pub use watching::analyze;
