//! The outcome of a check or a replay as data, and the forms in which it is told: text, JSON, JUnit
//! XML, SARIF, LCOV, HTML and generated tests.
//!
//! It must not know the command line or the exit codes. It runs no program, and writes to no file
//! or terminal: each form is a function from outcomes to text.

#![forbid(unsafe_code)]

mod coverage;
mod extent;
mod findings;
mod format;
mod grading;
mod harmless;
mod html;
mod json;
mod junit_xml;
mod lcov;
mod left_out;
mod machine_tests;
mod machines;
mod outcome;
mod page;
mod perturbations;
mod repair;
mod sarif;
mod styled;
pub mod text;

pub use findings::{is_joining, kind_name};
pub use format::Format;
pub use harmless::compare_races;
pub use html::MAX_STEPS as MAX_STEPS_IN_HTML;
pub use left_out::LeftOut;
pub use machine_tests::MachineTest;
pub use outcome::{Accepted, Ending, Found, Outcome, Search, Verdict};
pub use page::{Page, count, grouped};
pub use repair::Repair;
pub use styled::{Styled, escape_controls, shell_word};
