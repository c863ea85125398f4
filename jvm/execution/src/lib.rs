//! The rules of one execution: where its transitions end, what is assumed to make them long, and
//! what counts as a race, a deadlock or a broken property.
//!
//! Every way to drive the VM shares them: the search, a replay and a plain run. This crate chooses
//! no schedule but the plain run's, explains nothing, and knows a library only by its [`Facts`].

#![forbid(unsafe_code)]

mod additions;
mod assumptions;
mod budget;
mod bystanders;
mod charts;
mod contention;
mod execution;
mod failures;
mod finding;
mod footprint;
mod grading;
mod hints;
mod histories;
mod library;
mod monitor;
mod notes;
mod observers;
mod perturbation;
mod properties;
mod protocols;
mod races;
mod reordered;
mod round_robin;
mod rules;
mod sampling;
mod semantics;
mod slicing;
mod steering;
mod strengthened;
mod suite;
mod transition;
mod waits;

pub use assumptions::{Assumption, Assumptions, Named, Refinement, Site};
pub use budget::MoveBudget;
pub use charts::{Chart, ChartState, ChartStep, ChartTransition, Charts};
pub use execution::{Execution, Valuation};
pub use failures::{Check, Failures, Unavoidable};
pub use finding::{Broken, Finding, When};
pub use footprint::{
    Aspect, Footprint, Name, SymmetryBreakers, TIME_HAS_PASSED, bit_of_thread, end_of, has_member,
};
pub use grading::{Expectation, Grade, Grading};
pub use hints::Hints;
pub use histories::{FailingHistory, Focus, Histories, SharedHistories};
pub use library::{Facts, Holders, Library, Safety, Synchronizer, TestAssertion};
pub use monitor::Monitor;
pub use notes::{Notes, Premise};
pub use observers::Observers;
pub use perturbation::{Needs, Perturbation, Perturbations, Round};
pub use properties::{Predicate, Statement};
pub use protocols::ProtocolScope;
pub use races::{
    AccessKind, Accesses, EventLog, Logged, LoggedKind, MAX_EVENTS, RaceFinder, SharedAccess,
    Unordered, is_reported, is_users_race,
};
pub use reordered::{ANY_METHOD, Reorderable, Reordered};
pub use round_robin::{RoundRobinEnd, run_round_robin};
pub use rules::{
    Checking, Forced, MAX_DAEMON_DEADLINES, Overrun, Rules, Stream, Unread, checking, is_assertion,
    rules,
};
pub use sampling::{Pending, Sampling, Signal};
pub use semantics::{Purpose, Races, Semantics, SetUp, Sleeps, SpuriousWakeups, Timeouts};
pub use slicing::Slicing;
pub use steering::{Course, Point, Steering};
pub use strengthened::Strengthened;
pub use suite::{ChildRun, FoundTest, TestNote, TestRun};
pub use transition::{MAX_TRANSITION_TICKS, Move, Start, Transition};
pub use waits::{Awaited, Stuck, Wait, find_deadlock};
