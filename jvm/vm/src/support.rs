//! What a library adds to the classes of a JDK, and tells the VM about classes.

use classfile::ClassFile;
use classfile::code::InstructionFilter;

pub struct Support {
    /// Support classes by internal name. They join `java.base`, may use private members of any
    /// class, and do not show in stack traces.
    pub classes: &'static [(&'static str, &'static [u8])],
    /// The beginnings of the internal names of classes whose code, like the JDK's, is part of its
    /// caller's atomic region.
    pub framework_packages: Vec<&'static str>,
    /// Sees the bytecode of each class that is loaded or defined, before anything else does.
    pub instruction_filter: InstructionFilter,
    /// The roles of a class's methods, in their order. Those past its end have none.
    pub roles: fn(&ClassFile) -> Vec<Roles>,
    /// Whether a class that the program defines under this name is a library's work, and so not
    /// the user's code.
    pub is_generated: fn(&str) -> bool,
    /// The files of the class path that may hold a class of this name for the boot loader. An agent
    /// would add it to that loader's search, which classes that all executions share cannot wait for.
    pub boot_files: fn(&str) -> Vec<String>,
}

/// A mark that the library puts on methods, to know their frames later. Its number is below 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role(pub u8);

#[derive(Clone, Copy, Default)]
pub struct Roles(u64);

impl Roles {
    pub fn contains(self, role: Role) -> bool {
        self.0 & 1 << role.0 != 0
    }
}

impl FromIterator<Role> for Roles {
    fn from_iter<I: IntoIterator<Item = Role>>(roles: I) -> Self {
        Self(roles.into_iter().fold(0, |bits, role| bits | 1 << role.0))
    }
}
