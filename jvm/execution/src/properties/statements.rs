//! The properties that an execution has stated so far. They live in the heap, as part of its state.

use vm::{Failure, Ref, StackFrame, Vm, describe_frames};

/// The key of an `Object[]` of statements. Each is an `Object[]` of the parts of a [`Statement`].
const STATEMENTS: &str = "properties stated";

/// What a predicate is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Predicate {
    Invariant,
    Proposition,
    Reachable,
    /// An `IntSupplier` that guides the search.
    Score,
    /// A `Predicate<Thread>` that says which threads may move.
    Policy,
}

#[derive(Clone, Copy)]
pub struct Statement {
    /// `None` for a formula.
    pub kind: Option<Predicate>,
    /// A string: the name, or the formula.
    pub text: Ref,
    /// A `BooleanSupplier` unless its kind says otherwise, or null for a formula.
    pub(crate) predicate: Ref,
    /// A backtrace of the user's innermost frame.
    place: Ref,
}

/// By the number that the heap has for each.
const KINDS: [Option<Predicate>; 6] = [
    Some(Predicate::Invariant),
    Some(Predicate::Proposition),
    Some(Predicate::Reachable),
    None,
    Some(Predicate::Score),
    Some(Predicate::Policy),
];

impl Statement {
    /// In the order in which they were first made.
    pub fn all(vm: &Vm) -> Vec<Self> {
        let read = |entry| Self {
            kind: KINDS[vm.raw_element::<i32>(vm.raw_element(entry, 0), 0) as usize],
            text: vm.raw_element(entry, 1),
            predicate: vm.raw_element(entry, 2),
            place: vm.raw_element(entry, 3),
        };
        entries(vm).into_iter().map(read).collect()
    }

    /// Where the program has made it.
    pub fn place(self, vm: &Vm) -> Vec<StackFrame> {
        describe_frames(vm.read_backtrace(self.place).into_iter())
    }

    /// The error for a predicate that does what none may.
    pub(crate) fn refusal(self, vm: &Vm, misdeed: &str) -> Failure {
        Failure::BadInput(format!("the predicate of `{}` {misdeed}", vm.text(self.text)))
    }

    /// Adds one that the running thread makes, or puts it in the place of an earlier one.
    pub(crate) fn add(
        vm: &mut Vm,
        kind: Option<Predicate>,
        text: Ref,
        predicate: Ref,
        replaced: Option<usize>,
    ) {
        let mut entries = entries(vm);
        let number = KINDS.iter().position(|&it| it == kind).expect("every kind is listed");
        let number = vm.new_array_from(&[number as i32]);
        let place = Vec::from_iter(vm.frames().find(|it| it.method.class.is_user_code));
        let place = vm.new_backtrace(&place);
        let entry = vm.new_array_from(&[number, text, predicate, place]);
        match replaced {
            Some(position) => entries[position] = entry,
            None => entries.push(entry),
        }
        let entries = vm.new_array_from(&entries);
        vm.table_put(STATEMENTS, entries);
    }

    pub(crate) fn remove_all(vm: &mut Vm) {
        vm.table_put(STATEMENTS, Ref::NULL);
    }
}

fn entries(vm: &Vm) -> Vec<Ref> {
    let entries = vm.table_get(STATEMENTS);
    if entries.is_null() { Vec::new() } else { vm.raw_elements(entries) }
}
