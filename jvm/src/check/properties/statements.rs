//! The properties that an execution has stated so far. They live in the heap, as part of its state.

use temporal::SyntaxError;

use super::formulas::translate;
use crate::check::knowledge::Lesson;
use crate::report::StackFrame;
use crate::vm::Purpose;
use crate::{Outcome, Ref, Vm};

/// The key of an `Object[]` of statements. Each is an `Object[]` of the parts of a [`Statement`].
const STATEMENTS: &str = "properties stated";
/// The key that says that an assumption of a plain run has failed.
const WITHDRAWN: &str = "properties withdrawn";

const MAX_STATEMENTS: usize = 1000;

/// What a predicate is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Predicate {
    Invariant,
    Proposition,
    Reachable,
}

#[derive(Clone, Copy)]
pub(super) struct Statement {
    /// `None` for a formula.
    pub kind: Option<Predicate>,
    /// A string: the name, or the formula.
    pub text: Ref,
    /// A `BooleanSupplier`, or null for a formula.
    pub predicate: Ref,
    /// A backtrace of the user's innermost frame.
    place: Ref,
}

/// By the number that the heap has for each.
const KINDS: [Option<Predicate>; 4] =
    [Some(Predicate::Invariant), Some(Predicate::Proposition), Some(Predicate::Reachable), None];

impl Vm {
    /// `name` is a string, and `predicate` a `BooleanSupplier`.
    pub fn state_predicate(&mut self, kind: Predicate, name: Ref, predicate: Ref) -> Outcome<()> {
        let text = self.text(name.non_null()?);
        if kind == Predicate::Proposition && !temporal::is_proposition_name(&text) {
            return Err(self.misuse(format!(
                "no formula could name the proposition {text:?}; \
                 its name must be an identifier, and no operator"
            )));
        }
        self.add_statement(Some(kind), name, predicate.non_null()?)
    }

    /// `formula` is a string.
    pub fn state_formula(&mut self, formula: Ref) -> Outcome<()> {
        let text = self.text(formula.non_null()?);
        let translated = translate(&text).map_err(|error| self.misuse(error))?;
        let stated = self.statements().into_iter();
        let known: Vec<String> = stated
            .filter(|it| it.kind == Some(Predicate::Proposition))
            .map(|it| self.text(it.text))
            .collect();
        let mut used = translated.formula.propositions().iter();
        match used.find(|it| !known.contains(&it.name)).filter(|_| self.takes_statements()) {
            None => self.add_statement(None, formula, Ref::NULL),
            Some(unknown) => {
                let so_far = match known.is_empty() {
                    true => "Verify.proposition must name it before Verify.ltl".to_owned(),
                    false => format!("so far there are only: {}", known.join(", ")),
                };
                let message = format!("unknown proposition `{}`; {so_far}", unknown.name);
                Err(self.misuse(SyntaxError { message, span: unknown.span.clone() }.show(&text)))
            }
        }
    }

    /// In the order in which they were first made.
    pub(super) fn statements(&self) -> Vec<Statement> {
        let read = |entry| Statement {
            kind: KINDS[self.element::<i32>(self.element(entry, 0), 0) as usize],
            text: self.element(entry, 1),
            predicate: self.element(entry, 2),
            place: self.element(entry, 3),
        };
        self.entries().into_iter().map(read).collect()
    }

    pub(super) fn place_of_statement(&self, statement: Statement) -> Vec<StackFrame> {
        crate::thread::describe(self.read_backtrace(statement.place).into_iter())
    }

    pub(super) fn withdraw_statements(&mut self) {
        self.table_put(STATEMENTS, Ref::NULL);
        self.table_put(WITHDRAWN, self.table);
        self.turn.is_look_due = true;
    }

    /// What a test states is not for the tests that a declared order puts after it.
    pub(crate) fn takes_statements(&self) -> bool {
        self.purpose != Purpose::Listing
            && !self.is_other_test_running()
            && self.table_get(WITHDRAWN).is_null()
    }

    fn entries(&self) -> Vec<Ref> {
        let entries = self.table_get(STATEMENTS);
        if entries.is_null() { Vec::new() } else { self.elements(entries) }
    }

    fn add_statement(&mut self, kind: Option<Predicate>, text: Ref, predicate: Ref) -> Outcome<()> {
        if self.turn.look.is_some() {
            return Err(self.misuse("a predicate cannot state a property".to_owned()));
        }
        if !self.takes_statements() {
            return Ok(());
        }
        self.end_prefix()?;
        self.ordered_and_logged(true)?;
        let name = self.text_utf16(text);
        // A loop may state the same again and again. For a formula, each time counts.
        let replaced = self.statements().into_iter().position(|it| {
            let is_same = kind == Some(Predicate::Proposition) || it.predicate == predicate;
            kind.is_some() && it.kind == kind && is_same && self.text_utf16(it.text) == name
        });
        let mut entries = self.entries();
        if replaced.is_none() && entries.len() == MAX_STATEMENTS {
            return Err(self.misuse("an execution states more than 1,000 properties".to_owned()));
        }
        let number = KINDS.iter().position(|&it| it == kind).expect("every kind is listed");
        let number = self.new_array_from(&[number as i32]);
        let place = Vec::from_iter(self.frames().find(|it| it.method.class.is_user_code));
        let place = self.new_backtrace(&place);
        let entry = self.new_array_from(&[number, text, predicate, place]);
        match replaced {
            Some(position) => entries[position] = entry,
            None => entries.push(entry),
        }
        let entries = self.new_array_from(&entries);
        self.table_put(STATEMENTS, entries);

        if !self.knowledge.has_predicates {
            self.knowledge.learn(Lesson::Predicates);
        }
        if kind.is_none() && !self.knowledge.has_formulas {
            self.knowledge.learn(Lesson::Formulas);
        }
        // Only a frozen heap announces its writes.
        if !self.heap.is_frozen() {
            self.freeze_heap();
        }
        self.show_to_predicates();
        Ok(())
    }
}
