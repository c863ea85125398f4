//! One module for each subcommand.

mod check;
mod completions;
mod replay;
mod run;
mod test;

pub use check::check;
pub use completions::completions;
pub use replay::replay;
pub use run::run;
pub use test::test;
