//! Classes, loaders, modules, reflection and stack traces.

pub fn register(_natives: &mut jvm::Natives) {}
