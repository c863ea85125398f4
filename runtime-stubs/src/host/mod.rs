//! Files, streams and the rest of the world outside the program.

pub fn register(_natives: &mut jvm::Natives) {}
