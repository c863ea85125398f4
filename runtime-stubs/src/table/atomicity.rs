//! Where a model's atomic regions begin and end.
//!
//! An *atomic region* runs without a switch, up to where it blocks or where code that is not the
//! JDK's does something visible. It takes in all of the JDK that it calls, unless a rule says
//! otherwise.

use vm::{Native, Natives, Trap};

use super::methods::Methods;
use super::{Condition, Model};

/// How some methods run. The texts are for the reference page.
pub enum Rule {
    /// Each is a region while the assumption holds, or part of its caller's.
    Atomic(Methods),
    /// The same, for the calls that meet a condition.
    AtomicIf(Methods, Condition, &'static str),
    /// Each is a region of its own while the assumption holds, whoever calls it.
    OwnRegion(Methods),
    /// None is ever part of a region.
    NeverAtomic(Methods),
    /// Other threads may run before each, even in the middle of a region.
    AfterSwitch(Methods),
    /// The same, for the calls that meet a condition.
    AfterSwitchIf(Methods, Condition, &'static str),
    /// A native that is written by hand stands in front of each.
    Custom(Methods, fn() -> Native, &'static str),
}

impl Rule {
    pub fn methods(&self) -> Methods {
        match *self {
            Self::Atomic(methods)
            | Self::AtomicIf(methods, ..)
            | Self::OwnRegion(methods)
            | Self::NeverAtomic(methods)
            | Self::AfterSwitch(methods)
            | Self::AfterSwitchIf(methods, ..)
            | Self::Custom(methods, ..) => methods,
        }
    }

    pub(super) fn add(&self, model: &'static Model, natives: &mut Natives) {
        let mut class = natives.class(self.methods().class);
        for (name, descriptor) in self.methods().signatures() {
            class.add_raw(name, descriptor, self.native(model));
        }
    }

    fn native(&self, model: &'static Model) -> Native {
        match *self {
            Self::Atomic(_) => Box::new(|cx, _| Err(model.original(cx))),
            Self::AtomicIf(_, condition, _) => Box::new(move |cx, arguments| {
                Err(if condition(cx, arguments) { model.original(cx) } else { Trap::original() })
            }),
            Self::OwnRegion(_) => Box::new(|cx, _| Err(original_apart(model.holds(cx)))),
            Self::NeverAtomic(_) => Box::new(|_, _| Err(original_apart(false))),
            Self::AfterSwitch(_) => after_switch(|_, _| true),
            Self::AfterSwitchIf(_, condition, _) => after_switch(condition),
            Self::Custom(_, native, _) => native(),
        }
    }
}

/// Runs the method's real code outside its caller's region, and as one of its own if `is_atomic`.
pub fn original_apart(is_atomic: bool) -> Trap {
    let apart = Trap::original().outside_region();
    if is_atomic { apart.atomically() } else { apart }
}

/// Runs the method's real code as [`Rule::Atomic`] does if `is_atomic`, and otherwise in no region.
pub fn original_if(is_atomic: bool) -> Trap {
    if is_atomic { Trap::original().atomically() } else { original_apart(false) }
}

fn after_switch(condition: Condition) -> Native {
    Box::new(move |cx, arguments| {
        if condition(cx, arguments) {
            cx.end_region();
        }
        Err(Trap::original())
    })
}
