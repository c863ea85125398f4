//! Describes throwables without running Java code.

use rustc_hash::FxHashSet;

use super::Vm;
use crate::class::CodePlace;
use crate::failure::Failure;
use crate::trap::ThrowableReport;
use crate::value::Ref;

impl Vm {
    /// The error for a throwable that has left the outermost frame of a thread, which is the VM's.
    pub fn escaped(&self, throwable: Ref) -> Failure {
        Failure::Unsupported(format!(
            "Heddle does not model a throwable in the VM's own handling of a thread: {}",
            self.sketch_throwable(throwable)
        ))
    }

    /// With its stack and its causes.
    pub fn sketch_throwable(&self, throwable: Ref) -> String {
        let sketch = |throwable| {
            let stack = self.describe_throwable(throwable, "").stack;
            let lines = stack.iter().map(|frame| format!("\n    at {frame}"));
            self.summarize_throwable(throwable) + &String::from_iter(lines)
        };
        Vec::from_iter(self.with_causes(throwable).map(sketch)).join("\ncaused by ")
    }

    /// A throwable, and then its causes.
    pub fn with_causes(&self, throwable: Ref) -> impl Iterator<Item = Ref> {
        // One without a cause has null or itself there, and causes can form a cycle.
        let mut seen = FxHashSet::from_iter([Ref::NULL, throwable]);
        let cause =
            move |&effect: &Ref| Some(self.raw_get(effect, "cause")).filter(|&it| seen.insert(it));
        std::iter::successors(Some(throwable), cause)
    }

    pub fn describe_throwable(&self, throwable: Ref, description: &str) -> ThrowableReport {
        let places = self.read_backtrace(self.raw_get(throwable, "backtrace"));
        ThrowableReport {
            description: description.to_owned(),
            stack: places.into_iter().map(CodePlace::describe).collect(),
        }
    }

    /// Its class and its message.
    pub fn summarize_throwable(&self, throwable: Ref) -> String {
        match (self.class_of(throwable), self.raw_get(throwable, "detailMessage")) {
            (class, Ref::NULL) => class.java_name(),
            (class, message) => format!("{class:?}: {}", self.text(message)),
        }
    }
}
