//! One module for each subcommand.

mod check;
mod replay;
mod request;
mod run;
mod test;

pub use check::check;
pub use replay::replay;
pub use request::Request;
pub use run::run;
pub use test::test;
