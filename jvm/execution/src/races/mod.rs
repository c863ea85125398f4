//! Data races: which accesses conflict, and whose fault that is.

mod conflicts;
mod event_log;
mod finder;
mod ownership;

pub(crate) use conflicts::access_to_lock;
pub use conflicts::{AccessKind, Accesses, SharedAccess, is_reported};
pub use event_log::{EventLog, Logged, LoggedKind, MAX_EVENTS, Unordered};
pub use finder::RaceFinder;
pub use ownership::is_users_race;
