//! Loading, resolution and initialisation, as one execution sees them (JVMS 5).

mod define;
mod initialization;
mod instantiation;
mod lookup;
mod native_frames;
mod redefinition;
mod resolution;
mod selection;
mod wording;

pub use define::Hidden;
pub use resolution::method_reference;
pub use wording::{method_declaration, source_type};
