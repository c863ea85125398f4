//! Tells the races that are the user's from those that a library has on purpose.

use super::Access;
use crate::program::Location;
use crate::{Class, Vm};

impl Vm {
    /// Whether a race on the access that the running thread is making would be the user's: it is
    /// in the user's code, or in classes that the user's code called and that promise no safety.
    pub(super) fn reports_races_here(&self, access: Access) -> bool {
        let vocabulary = &self.program.library.vocabulary;
        if let Location::Field(field) = self.program.locations[access.location as usize]
            && (vocabulary.is_harmless)(field, self.class_of(access.object))
        {
            return false;
        }
        if self.stack.top().body.method.class.is_user_code {
            return true;
        }
        let classes = self.frames().map(|place| place.method.class);
        let mut classes = classes.filter(|class| !is_plumbing(class)).peekable();
        let is_users_field = matches!(
            self.program.locations[access.location as usize],
            Location::Field(field) if field.class.is_user_code
        );
        if is_users_field || classes.peek().is_some_and(|class| class.is_user_code) {
            return true;
        }
        // A method reference such as `list::add` has no frame but the generated one.
        let mut library = classes.take_while(|class| !is_users(class));
        library.all(|class| (vocabulary.is_not_thread_safe)(class))
            && self.frames().any(|place| is_users(place.method.class))
    }
}

fn is_users(class: &Class) -> bool {
    class.is_user_code
        || matches!(class.origin, crate::Origin::Generated { host, .. } if host.is_user_code)
}

/// Code that only carries out an access for its caller.
fn is_plumbing(class: &Class) -> bool {
    matches!(class.origin, crate::Origin::Support)
        || class.is_hidden() && !is_users(class)
        || matches!(class.package(), "java/lang/invoke" | "java/lang/reflect" | "sun/misc")
        || class.package().starts_with("jdk/internal/")
        || class.name.starts_with("java/util/concurrent/atomic/Atomic")
}
