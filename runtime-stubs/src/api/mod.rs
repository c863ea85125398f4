//! The natives behind Heddle's own Java API, the package `heddle`.

mod harness;
mod protocol;
pub mod user_models;
mod verify;

use vm::Natives;

pub fn register(natives: &mut Natives) {
    harness::register(natives);
    protocol::register(natives);
    verify::register(natives);
}
