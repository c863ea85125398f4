//! The `heddle` command: its options and configuration, and the wiring from a project through a
//! search to the reports and an exit code.
//!
//! It must not know how a program is built, how it is run, or how a finding is worded.

#![forbid(unsafe_code)]

mod commands;
mod config;
mod destination;
mod error;
mod exit;
mod host;
mod job;
mod logging;
mod options;
mod output;
mod plan;
mod progress;
mod protected;
#[doc(hidden)]
pub mod readers;
mod recording;
mod repair;
mod request;
mod suite;
mod trace;
mod user_code;

pub use commands::main;
