//! The core of `java.lang` and `jdk.internal.misc`.

mod access_mode;
mod array_copy;
pub mod clock;
pub mod handles;
pub mod libraries;
mod math;
pub mod memory;
mod object;
mod runtime;
mod strict_math;
mod string;
mod system;
mod unsafe_access;
mod unsafe_layout;
mod zip;

pub use access_mode::AccessMode;
pub use runtime::{FREE_MEMORY, TOTAL_MEMORY};
use vm::Natives;

use crate::support::Support;

const COPIES: Support = Support("jdk/internal/heddle/Copies");

pub fn register(natives: &mut Natives) {
    array_copy::register(natives);
    clock::register(natives);
    libraries::register(natives);
    math::register(natives);
    memory::register(natives);
    object::register(natives);
    runtime::register(natives);
    strict_math::register(natives);
    string::register(natives);
    system::register(natives);
    unsafe_access::register(natives);
    unsafe_layout::register(natives);
    zip::register(natives);
}
