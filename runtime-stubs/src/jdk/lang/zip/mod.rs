//! `java.util.zip`.

mod checksums;
mod codecs;
mod history;
mod zlib;

pub fn register(natives: &mut jvm::Natives) {
    checksums::register(natives);
    codecs::register(natives);
}
