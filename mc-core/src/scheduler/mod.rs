//! The schedulers of sampled executions. They see tasks and their next operations, and no state.
//!
//! Each serves one execution.

mod pct;
mod pos;
mod postponing;
mod sequential;
mod surw;
mod uniform;

pub use pct::Pct;
pub use pos::Pos;
pub use postponing::Postponing;
pub use sequential::Sequential;
pub use surw::Surw;
pub use uniform::Uniform;
