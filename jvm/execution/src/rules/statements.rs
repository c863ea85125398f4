//! Takes the program's statements, and watches what their predicates do.

use temporal::SyntaxError;
use vm::{Access, Mode, Outcome, Ref, Stop, Trap};

use super::Checking;
use crate::assumptions::Refinement;
use crate::footprint::Global;
use crate::properties::{Predicate, Statement, translate};
use crate::semantics::Purpose;

/// The key that says that a `Verify.assume` of a plain run has failed.
const WITHDRAWN: &str = "properties withdrawn";
const MAX_STATEMENTS: usize = 1000;

impl Checking<'_> {
    /// `name` is a string, and `predicate` a `BooleanSupplier`.
    pub fn state_predicate(&mut self, kind: Predicate, name: Ref, predicate: Ref) -> Outcome<()> {
        let text = self.vm.text(name.non_null()?);
        if kind == Predicate::Proposition && !temporal::is_proposition_name(&text) {
            return Err(self.misuse(format!(
                "no formula could name the proposition {text:?}; \
                 its name must be an identifier, and no operator"
            )));
        }
        self.rules.notes.has_policy |= kind == Predicate::Policy;
        self.add_statement(Some(kind), name, predicate.non_null()?)?;
        // A pass that evaluates nothing would go on, and find what the policy rules out.
        let has_predicates = self.rules.assumptions.has_predicates;
        let is_ignored = !has_predicates && self.is_searching() && self.rules.steering.is_none();
        match kind == Predicate::Policy && is_ignored && self.takes_statements() {
            true => Err(Trap::stop(Stop::Invalidated)),
            false => Ok(()),
        }
    }

    /// `formula` is a string.
    pub fn state_formula(&mut self, formula: Ref) -> Outcome<()> {
        let text = self.vm.text(formula.non_null()?);
        let translated = translate(&text).map_err(|error| self.misuse(error))?;
        let known: Vec<String> = (Statement::all(self.vm).into_iter())
            .filter(|it| it.kind == Some(Predicate::Proposition))
            .map(|it| self.vm.text(it.text))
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

    pub(super) fn withdraw_statements(&mut self) {
        Statement::remove_all(self.vm);
        self.vm.set_flag(WITHDRAWN, true);
        self.rules.transition.is_evaluation_due = true;
    }

    /// What a test states is not for the tests that a declared order puts after it.
    pub(super) fn takes_statements(&self) -> bool {
        self.rules.purpose != Purpose::Listing
            && !self.rules.is_other_test_running(self.vm)
            && !self.vm.has_flag(WITHDRAWN)
    }

    /// Says that the running thread has just changed what a predicate can see.
    pub(super) fn show_to_predicates(&mut self) {
        self.rules.transition.is_evaluation_due = true;
        // The predicates see all such changes at once, so no two of them commute.
        self.rules.footprint.log_global(self.vm, Global::Predicates, Mode::Write);
    }

    /// Takes the place of the reduction for the accesses of a predicate.
    #[cold]
    pub(super) fn access_in_predicate(
        &mut self,
        statement: Statement,
        access: Access,
    ) -> Outcome<()> {
        let assumptions = &mut self.rules.assumptions;
        // If the program writes it after all, that is a refinement too, and the read comes here again.
        if !assumptions.is_observed(access.location) && !assumptions.is_constant(access.location) {
            assumptions.refine(Refinement::Observed(access.location));
        }
        if access.mode == Mode::Write
            && !self.rules.transition.has_made(&self.vm.state.heap, access.object)
            && !self.is_only_caching()
        {
            let location = self.vm.program.location(access.location);
            let misdeed = format!("writes {location}{}", self.vm.running.stack.outline());
            return Err(statement.refusal(self.vm, &misdeed).into());
        }
        Ok(())
    }

    pub(super) fn is_initializing(&self) -> bool {
        self.vm.frames().any(|it| it.method.name == "<clinit>")
    }

    /// Whether a write is one that a query makes for itself: in a class initialiser, or inside a
    /// library, which fills caches and takes locks. It is undone like any other.
    fn is_only_caching(&self) -> bool {
        let library = self.vm.frames().map(|it| it.method).take_while(|it| !it.class.is_user_code);
        let called = library
            .filter(|&it| !it.class.is_hidden() && it.class != self.vm.program.core().upcalls)
            .last();
        called.is_some_and(|it| !(self.rules.facts().is_mutator)(it.name)) || self.is_initializing()
    }

    fn add_statement(&mut self, kind: Option<Predicate>, text: Ref, predicate: Ref) -> Outcome<()> {
        if self.rules.transition.evaluating.is_some() {
            return Err(self.misuse("a predicate cannot state a property".to_owned()));
        }
        if !self.takes_statements() {
            return Ok(());
        }
        self.end_prefix()?;
        self.ordered_unlogged(true)?;
        let (name, stated) = (self.vm.text_utf16(text), Statement::all(self.vm));
        // A loop may state the same again and again. For a formula, each time counts.
        let replaced = stated.iter().position(|it| {
            let is_same = matches!(kind, Some(Predicate::Proposition | Predicate::Score))
                || it.predicate == predicate;
            kind.is_some() && it.kind == kind && is_same && self.vm.text_utf16(it.text) == name
        });
        if replaced.is_none() && stated.len() == MAX_STATEMENTS {
            return Err(self.misuse("an execution states more than 1,000 properties".to_owned()));
        }
        Statement::add(self.vm, kind, text, predicate, replaced);

        let assumptions = &mut self.rules.assumptions;
        if !assumptions.has_predicates {
            assumptions.refine(Refinement::Predicates);
        }
        if kind.is_none() && !assumptions.has_formulas {
            assumptions.refine(Refinement::Formulas);
        }
        // Only a frozen heap announces its writes.
        if !self.vm.state.heap.is_frozen() {
            self.vm.freeze_heap();
        }
        self.show_to_predicates();
        Ok(())
    }
}
