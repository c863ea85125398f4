//! What a program can do that a model does not allow for.

use vm::Natives;

use super::methods::Methods;
use super::{Condition, Model};

/// The texts are for the reference page.
pub enum Invalidation {
    /// Any call.
    Call(Methods),
    /// A call that could see a region half done, which one from inside a region cannot.
    Observer(Methods),
    /// A call that meets a condition. A call that has blocked is tested again when it goes on.
    CallIf(Methods, Condition, &'static str),
    /// A call that overlaps the operation in the text. The model's native asks the search to check
    /// that, with [`Model::holds_unless_overlapped`].
    Overlap(Methods, &'static str),
    /// Something that is no one method's doing. The checker notices it, or a native reports it.
    Event(&'static str),
}

impl Invalidation {
    pub fn methods(&self) -> Option<Methods> {
        match *self {
            Self::Call(methods)
            | Self::Observer(methods)
            | Self::CallIf(methods, ..)
            | Self::Overlap(methods, _) => Some(methods),
            Self::Event(_) => None,
        }
    }

    pub(super) fn add(&self, model: &'static Model, natives: &mut Natives) {
        let (methods, condition): (Methods, Condition) = match *self {
            Self::Call(methods) => (methods, |_, _| true),
            Self::Observer(methods) => (methods, |cx, _| !cx.is_in_region()),
            Self::CallIf(methods, condition, _) => (methods, condition),
            Self::Overlap(..) | Self::Event(_) => return,
        };
        let mut class = natives.class(methods.class);
        for (name, descriptor) in methods.signatures() {
            class.guard(name, descriptor, move |cx, arguments| {
                if condition(cx, arguments) { model.invalidate(cx) } else { Ok(()) }
            });
        }
    }
}
