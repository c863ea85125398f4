//! What an execution shows, in the user's terms: names, narration and diagnosis.
//!
//! This crate knows nothing of the search, and knows a library only by its [`Vocabulary`]. Its
//! findings are data, which others render.

#![forbid(unsafe_code)]

mod diagnosis;
mod explainer;
mod findings;
mod focus;
pub mod inspect;
mod limits;
mod literals;
mod naming;
mod narration;
mod single;
mod views;
mod vocabulary;

pub use explainer::{Explainer, Suspect};
pub use findings::*;
pub use limits::{BadTarget, Limit, load_buffering_on};
pub use single::{replay, replay_booted, run};
pub use views::{MAX_ELEMENTS, Viewer};
pub use vocabulary::{Library, Receiving, StarvedPool, Vocabulary, WaitDescription};
