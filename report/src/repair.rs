//! A change to the program that a further check has tried, and the words for it.

use explain::{Owner, WeakLocation};

use crate::page::count;

/// Every access to these locations was treated as volatile, and no violation was found.
pub struct Repair {
    pub locations: Vec<WeakLocation>,
    /// The check has finished, under the Java memory model.
    pub is_proved: bool,
    pub states: u64,
    pub executions: u64,
}

impl Repair {
    /// What was checked, and with what result.
    pub(crate) fn finding(&self) -> String {
        let mut subjects = Vec::from_iter(self.locations.iter().map(subject));
        let last = subjects.pop().unwrap_or_default();
        let all =
            if subjects.is_empty() { last } else { format!("{} and {last}", subjects.join(", ")) };
        if self.is_proved {
            return format!("with {all} volatile, no schedule fails");
        }
        let work = match self.executions {
            0 => count(self.states, "state"),
            some => format!("{} and {}", count(some, "execution"), count(self.states, "state")),
        };
        format!("with {all} volatile, no failure was found in {work}, but that is no proof")
    }

    /// For each location, how to change the program.
    pub(crate) fn advice(&self) -> impl Iterator<Item = String> {
        self.locations.iter().map(advice)
    }
}

fn subject(WeakLocation { name, owner, has_access_modes }: &WeakLocation) -> String {
    match (owner, has_access_modes) {
        (Owner::Array, _) => format!("the elements of every `{name}`"),
        (_, true) => format!("every access to `{name}`"),
        (_, false) => format!("`{name}`"),
    }
}

fn advice(WeakLocation { name, owner, has_access_modes }: &WeakLocation) -> String {
    match (owner, has_access_modes) {
        (Owner::User, false) => format!("Declare `{name}` volatile."),
        (Owner::User, true) => format!(
            "Use `getVolatile`, `setVolatile` and `compareAndSet` on `{name}` in place of the \
             weaker modes, and declare it volatile if the code also uses it directly."
        ),
        (Owner::Library(class), true) => format!(
            "On each `{class}`, call the methods with volatile effects in place of weaker ones \
             such as `lazySet`, `setRelease` or `getOpaque`."
        ),
        (Owner::Library(class), false) => format!(
            "That field belongs to `{class}`, which is not your code. Hold one lock around every \
             use of the object, or use a thread-safe class in its place, and check again."
        ),
        (Owner::Array, true) => {
            "Access those elements in volatile mode, in place of the weaker modes.".to_owned()
        }
        (Owner::Array, false) => {
            "A volatile field that holds an array does not make its elements volatile. Use an \
             atomic array such as `AtomicIntegerArray`, or a `VarHandle` in volatile mode. If a \
             collection holds the array, use a thread-safe one, and check again."
                .to_owned()
        }
    }
}
