//! `java.util.zip`.

mod checksums;
mod codecs;
mod history;

use vm::Natives;

#[allow(unsafe_code, reason = "zlib is a C library")]
mod zlib;

pub fn register(natives: &mut Natives) {
    checksums::register(natives);
    codecs::register(natives);
}
