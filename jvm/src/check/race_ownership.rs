//! Tells the races that are the user's from those that a library has on purpose.

use super::Access;
use crate::program::Location;
use crate::{Class, FieldRef, Vm};

impl Vm {
    /// Whether a race on the access that the running thread is making would be the user's: it is
    /// in the user's code, or in classes that the user's code called and that promise no safety.
    pub(super) fn reports_races_here(&self, access: Access) -> bool {
        if let Location::Field(field) = self.program.locations[access.location as usize]
            && is_harmless(field, self.class_of(access.object))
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
        library.all(is_not_thread_safe) && self.frames().any(|place| is_users(place.method.class))
    }
}

/// Whether the JDK writes this field without a lock even where the program shares or changes nothing.
fn is_harmless(field: FieldRef, holder: &Class) -> bool {
    // These views are made lazily, and it does no harm if two threads each make one.
    const VIEWS: [&str; 5] = ["keySet", "values", "entrySet", "navigableKeySet", "descendingMap"];
    // Two cache their size, and the third takes the positions that no caller has asked for.
    const HOLDERS: [&str; 3] = [
        "java/util/TreeMap$AscendingSubMap$AscendingEntrySetView",
        "java/util/TreeMap$DescendingSubMap$DescendingEntrySetView",
        "java/text/DontCareFieldPosition",
    ];
    field.class.is_system
        && (field.is_static()
            || VIEWS.contains(&field.name.trim_end_matches("View"))
            || HOLDERS.contains(&holder.name))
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

/// Classes of the JDK that are documented as unsafe for threads, or that only help such classes.
/// Any other library class may race on purpose.
fn is_not_thread_safe(class: &Class) -> bool {
    const PACKAGES: [&str; 4] = ["java/util", "java/util/regex", "java/text", "java/nio"];
    const HELPERS: [&str; 10] = [
        "java/util/zip/Adler32",
        "java/util/zip/CRC32",
        "java/lang/AbstractStringBuilder",
        "java/lang/StringBuilder",
        "java/lang/String",
        "java/lang/StringLatin1",
        "java/lang/StringUTF16",
        "java/lang/Integer",
        "java/lang/Long",
        "java/lang/Iterable",
    ];
    // These are safe for threads, and cache or read values without a lock.
    const SAFE: [&str; 15] = [
        "java/util/Hashtable",
        "java/util/Vector",
        "java/util/Locale",
        "java/util/TimeZone",
        "java/util/Currency",
        "java/util/ResourceBundle",
        "java/util/Properties",
        "java/util/Random",
        "java/util/Timer",
        "java/util/UUID",
        "java/util/ImmutableCollections",
        "java/util/Formatter",
        "java/util/regex/Pattern",
        "java/text/DecimalFormatSymbols",
        "java/text/DateFormatSymbols",
    ];
    let outer = class.name.split('$').next().unwrap_or(class.name);
    class.is_system
        && (HELPERS.contains(&outer) || PACKAGES.contains(&class.package()))
        && !SAFE.iter().any(|safe| outer.starts_with(safe))
}
