//! Data races: which accesses conflict, and whose fault that is.

mod conflicts;
mod event_log;
mod finder;
mod happens_before;
mod ownership;

pub use conflicts::{AccessKind, Accesses, SharedAccess, is_reported};
pub use event_log::{EventLog, Logged, LoggedKind, MAX_EVENTS};
pub use finder::RaceFinder;
pub use happens_before::{Unordered, unordered_accesses};
pub use ownership::is_users_race;
