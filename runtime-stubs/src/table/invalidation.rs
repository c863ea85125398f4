//! What a program can do that a model does not allow for.

use execution::rules;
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
    /// The same, for a call at which the model would lose schedules but make none up. A replay
    /// has its schedule, and passes over this.
    Hazard(Methods, Condition, &'static str),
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
            | Self::Hazard(methods, ..)
            | Self::Overlap(methods, _) => Some(methods),
            Self::Event(_) => None,
        }
    }

    pub(super) fn add(&self, model: &'static Model, natives: &mut Natives) {
        let (methods, condition): (Methods, Condition) = match *self {
            Self::Call(methods) => (methods, |_, _| true),
            Self::Observer(methods) => (methods, |cx, _| !cx.is_in_region()),
            Self::CallIf(methods, condition, _) | Self::Hazard(methods, condition, _) => {
                (methods, condition)
            }
            Self::Overlap(..) | Self::Event(_) => return,
        };
        let is_hazard = matches!(self, Self::Hazard(..));
        let mut class = natives.class(methods.class);
        for (name, descriptor) in methods.signatures() {
            class.guard(name, descriptor, move |cx, arguments| {
                let is_passed_over = is_hazard && rules(cx).assumptions.are_of_trace();
                if !is_passed_over && condition(cx, arguments) {
                    model.invalidate(cx)
                } else {
                    Ok(())
                }
            });
        }
    }
}
