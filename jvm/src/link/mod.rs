//! Loading, resolution and initialisation, as one execution sees them (JVMS 5).

mod define;
mod initialization;
mod lookup;
mod mirror;
mod native_frames;
mod resolution;
mod self_contained;
mod wording;

pub use define::Hidden;
pub(crate) use initialization::Initialization;
pub(crate) use resolution::method_reference;
pub(crate) use wording::method_declaration;
