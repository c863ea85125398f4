//! Tells the races that are the user's from those that a library has on purpose.

use vm::{Access, Class, Location, Origin, Vm};

use crate::library::Facts;

/// Whether a race on the access that the running thread, or the last that ran, is making would be the user's: it is in
/// the user's code, or in classes that the user's code called and that promise no safety.
pub fn is_users_race(vm: &Vm, facts: &Facts, access: Access) -> bool {
    let stack = vm.stack_of(vm.running.thread);
    let field = match vm.program.location(access.location) {
        Location::Field(field) => Some(field),
        Location::Elements(_) => None,
    };
    if field.is_some_and(|field| (facts.is_harmless)(field, vm.class_of(access.object))) {
        return false;
    }
    if stack.top().body.method.class.is_user_code || field.is_some_and(|it| it.class.is_user_code) {
        return true;
    }
    let is_plumbing = |class: &Class| {
        matches!(class.origin, Origin::Support)
            || class.is_hidden() && !is_users(class)
            || (facts.passes_races_on)(class)
    };
    let classes = stack.places().map(|place| place.method.class);
    let mut classes = classes.filter(|class| !is_plumbing(class)).peekable();
    if classes.peek().is_some_and(|class| class.is_user_code) {
        return true;
    }
    let mut library = classes.take_while(|class| !is_users(class));
    library.all(|class| (facts.is_not_thread_safe)(class))
        && stack.places().any(|place| is_users(place.method.class))
}

/// A method reference such as `list::add` has no frame but the generated one.
fn is_users(class: &Class) -> bool {
    class.is_user_code || class.is_generated_for_user()
}
