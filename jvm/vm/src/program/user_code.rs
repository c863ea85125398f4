//! Which classes are the user's, and which belong to libraries.

use classpath::PathClass;

use super::Program;

impl Program {
    /// For a class of the class path. Names are in internal form.
    pub(super) fn is_users_on_class_path(&self, name: &str, class: &PathClass<'_>) -> bool {
        let is_in_users_jar = self.launch.user_jars.iter().any(|jar| jar == class.entry)
            && !(self.launch.has_embedded_libraries && self.is_of_framework(name));
        class.is_in_folder || is_in_users_jar || self.is_named_as_users(name)
    }

    /// For a class that the program defines. It goes by its name, since nothing tells for certain
    /// where a loader has found it.
    pub(crate) fn is_users_if_defined(&self, name: &str) -> bool {
        let is_embedded =
            self.launch.has_embedded_libraries && self.launch.class_path.is_in_nested_jar(name);
        !is_embedded || self.is_named_as_users(name)
    }

    pub(super) fn is_of_framework(&self, name: &str) -> bool {
        self.support.framework_packages.iter().any(|package| name.starts_with(package))
    }

    fn is_named_as_users(&self, name: &str) -> bool {
        (self.launch.is_user_code)(&name.replace('/', "."))
    }
}
