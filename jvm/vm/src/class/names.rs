//! Short names for classes.

use super::Class;

impl Class {
    /// Its name without its package and its outer classes.
    pub fn simple_name(&self) -> String {
        match self.is_hidden() {
            true if self.name.contains("$$Lambda") => "lambda".to_owned(),
            // Its type name ends in a made-up address.
            true => simplify(self.name),
            false => simplify(&self.type_name()),
        }
    }
}

/// [`Class::simple_name`], from a binary or an internal name.
pub fn simplify(name: &str) -> String {
    let unqualified = name.rsplit(['.', '/']).next().unwrap_or(name);
    // A local class has a number before its name, and an anonymous one has only that.
    let inner = unqualified.rsplit_once('$').map(|it| it.1.trim_start_matches(char::is_numeric));
    inner.filter(|it| it.starts_with(char::is_alphabetic)).unwrap_or(unqualified).to_owned()
}
