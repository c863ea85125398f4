//! One module for each subcommand.

mod check;
mod completions;
mod replay;
mod request;
mod run;
mod test;

pub use check::check;
pub use completions::completions;
pub use replay::replay;
pub use request::Request;
pub use run::run;
pub use test::test;
