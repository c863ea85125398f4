//! How the table names methods.

use std::ops::RangeInclusive;

use classfile::ClassFile;
use vm::ANY_DESCRIPTOR;

/// Some methods of one class. Those of a role may also be of many classes.
#[derive(Clone, Copy, Debug)]
pub struct Methods {
    /// An internal name. For a role, it may end in `*` for the rest of a name within the package,
    /// or in `**` for any rest.
    pub class: &'static str,
    names: &'static str,
    first_release: u16,
    last_release: u16,
}

/// The names are separated by spaces. Each stands for all overloads, unless a descriptor follows
/// it.
pub const fn of(class: &'static str, names: &'static str) -> Methods {
    Methods { class, names, first_release: 0, last_release: u16::MAX }
}

/// Every method of a class, for a role.
pub const fn all_of(class: &'static str) -> Methods {
    of(class, "")
}

impl Methods {
    /// Says that no older JDK has them.
    pub(crate) const fn since(self, first_release: u16) -> Self {
        Self { first_release, ..self }
    }

    /// Says that no newer JDK has them.
    pub(crate) const fn until(self, last_release: u16) -> Self {
        Self { last_release, ..self }
    }

    /// The releases of the JDK that have them.
    pub fn releases(self) -> RangeInclusive<u16> {
        self.first_release..=self.last_release
    }

    /// Each name with its descriptor, or with [`ANY_DESCRIPTOR`].
    pub(crate) fn signatures(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let split =
            |it: &'static str| it.find('(').map_or((it, ANY_DESCRIPTOR), |at| it.split_at(at));
        self.names.split_ascii_whitespace().map(split)
    }

    /// Whether the class is the JDK's or a support class, and not another library's.
    pub fn is_of_jdk(self) -> bool {
        ["java/", "jdk/", "sun/"].iter().any(|top| self.class.starts_with(top))
    }

    pub fn is_of_many_classes(self) -> bool {
        self.class.ends_with('*')
    }

    pub fn includes_class(self, class: &str) -> bool {
        match self.class.strip_suffix('*').map(|start| (start, start.strip_suffix('*'))) {
            None => class == self.class,
            Some((_, Some(start))) => class.starts_with(start),
            Some((start, None)) => class.strip_prefix(start).is_some_and(|it| !it.contains('/')),
        }
    }

    pub(crate) fn includes_method(self, name: &str, descriptor: &str) -> bool {
        self.names.is_empty()
            || self.signatures().any(|signature| fits(signature, name, descriptor))
    }

    /// Each name in full, and whether the class has it. The file is `None` if there is no such
    /// class.
    pub fn presence_in(self, file: Option<&ClassFile>) -> Vec<(String, bool)> {
        if self.names.is_empty() {
            return vec![(self.class.to_owned(), file.is_some())];
        }
        let members = file.map_or(&[][..], |file| &file.methods);
        let has = |signature| members.iter().any(|it| fits(signature, it.name, it.descriptor));
        self.signatures().map(|it| (format!("{}.{}", self.class, it.0), has(it))).collect()
    }
}

fn fits(signature: (&str, &str), name: &str, descriptor: &str) -> bool {
    signature == (name, descriptor) || signature == (name, ANY_DESCRIPTOR)
}
