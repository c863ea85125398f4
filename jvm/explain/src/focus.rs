//! Whose lines a report shows. All that other code does belongs to the call into it.

use smallvec::SmallVec;
use vm::{Class, CodePlace, Frame, StackFrame, Vm};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Focus {
    #[default]
    User,
    /// The user's code, and that of the libraries on the class path.
    Libraries,
    /// The JDK's too. Nothing is narrated so closely, so this serves only to read stacks.
    All,
}

impl Focus {
    pub fn has(self, class: &Class) -> bool {
        self.admits(class.is_user_code, class.is_library())
    }

    pub fn shows(self, frame: &StackFrame) -> bool {
        self.admits(frame.is_user_code, frame.is_library)
    }

    /// A method reference of the user's has no line to show, but its call is the user's own.
    pub fn follows(self, frame: &Frame) -> bool {
        let class = frame.body.method.class;
        self.has(class) || class.is_generated_for_user()
    }

    /// The innermost frames of the running thread.
    pub fn places(self, vm: &Vm) -> SmallVec<[CodePlace; 2]> {
        // The user's call may lie deep below a library's line.
        let depth = if self == Self::User { 6 } else { 32 };
        vm.frames().filter(|it| self.has(it.method.class)).take(depth).collect()
    }

    fn admits(self, is_user_code: bool, is_library: bool) -> bool {
        match self {
            Self::User => is_user_code,
            Self::Libraries => is_user_code || is_library,
            Self::All => true,
        }
    }
}
