//! Describes throwables without running Java code.

use rustc_hash::FxHashSet;

use crate::{Ref, Vm};

impl Vm {
    /// With its stack and its causes.
    pub(crate) fn sketch_throwable(&self, throwable: Ref) -> String {
        let sketch = |throwable| {
            let stack = self.describe_throwable(throwable, "").stack;
            let lines = stack.iter().map(|frame| format!("\n    at {frame}"));
            self.summarize_throwable(throwable) + &String::from_iter(lines)
        };
        // One without a cause has null or itself there, and causes can form a cycle.
        let mut seen = FxHashSet::from_iter([Ref::NULL, throwable]);
        let cause = |&effect: &Ref| Some(self.get(effect, "cause")).filter(|&it| seen.insert(it));
        let chain = std::iter::successors(Some(throwable), cause);
        Vec::from_iter(chain.map(sketch)).join("\ncaused by ")
    }

    /// Its class and its message.
    pub(crate) fn summarize_throwable(&self, throwable: Ref) -> String {
        match (self.class_of(throwable), self.get(throwable, "detailMessage")) {
            (class, Ref::NULL) => class.java_name(),
            (class, message) => format!("{class:?}: {}", self.text(message)),
        }
    }
}
