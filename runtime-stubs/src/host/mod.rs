//! Files, streams and the rest of the world outside the program.

mod environment;
mod file_system;
mod streams;

use jvm::Natives;

pub use environment::{locale_name, user_name_and_home};

pub fn register(natives: &mut Natives) {
    environment::register(natives);
    file_system::register(natives);
    streams::register(natives);
}
