//! Evaluates the predicates in one state, on a thread that the program does not have.
//!
//! A look leaves the VM changed, so it runs between two restores or on a copy.

use mc_core::ActiveFormula;

use super::formulas::{Translated, translate};
use super::statements::{Predicate, Statement};
use crate::check::knowledge::Lesson;
use crate::check::transition::MAX_TURN_TICKS;
use crate::check::{Access, Global, Turn};
use crate::interpreter::Suspension;
use crate::report::StackFrame;
use crate::thread::{Status, Thread};
use crate::trap::Stop;
use crate::{Blocker, Mode, Outcome, Ref, Value, Vm};

/// The predicate that is being evaluated.
#[derive(Clone, Copy)]
pub(crate) struct Look(Statement);

/// What the statements of an execution make of one state.
#[derive(Default)]
pub(super) struct Sight {
    /// The invariants that do not hold, each with what its predicate has thrown, if anything.
    pub broken: Vec<(Statement, Option<String>)>,
    /// Each `reachable`, and whether it is true here.
    pub goals: Vec<(Statement, bool)>,
    pub formulas: Vec<(Statement, &'static Translated, ActiveFormula)>,
}

enum Answer {
    Is(bool),
    Threw(Ref),
}

impl Vm {
    /// No thread may be running.
    pub(super) fn look(&mut self) -> Result<Sight, Stop> {
        let (statements, mut sight) = (self.statements(), Sight::default());
        let mut propositions = Vec::new();
        for &statement in &statements {
            let Some(kind) = statement.kind else { continue };
            match (kind, self.evaluate(statement)?) {
                (_, None) | (Predicate::Invariant, Some(Answer::Is(true))) => {}
                (Predicate::Invariant, Some(Answer::Is(false))) => {
                    sight.broken.push((statement, None));
                }
                (Predicate::Invariant, Some(Answer::Threw(throwable))) => {
                    sight.broken.push((statement, Some(self.summarize_throwable(throwable))));
                }
                (_, Some(Answer::Threw(throwable))) => {
                    let thrown = self.sketch_throwable(throwable);
                    return Err(self.refusal(statement, &format!("throws {thrown}")));
                }
                (Predicate::Reachable, Some(Answer::Is(truth))) => {
                    sight.goals.push((statement, truth));
                }
                (Predicate::Proposition, Some(Answer::Is(true))) => {
                    propositions.push(self.text(statement.text));
                }
                (Predicate::Proposition, Some(Answer::Is(false))) => {}
            }
        }
        for statement in statements.into_iter().filter(|it| it.kind.is_none()) {
            let translated = translate(&self.text(statement.text)).map_err(Stop::BadInput)?;
            let used = translated.formula.propositions().iter().enumerate();
            let letter = used
                .filter(|(_, it)| propositions.contains(&it.name))
                .fold(0, |letter, (bit, _)| letter | 1 << bit);
            let watch = ActiveFormula { automaton: &translated.automaton, letter };
            sight.formulas.push((statement, translated, watch));
        }
        Ok(sight)
    }

    /// `None` if the state has no answer, because another thread is initialising a class that the
    /// predicate needs.
    fn evaluate(&mut self, statement: Statement) -> Result<Option<Answer>, Stop> {
        let footprint = std::mem::take(&mut self.turn.footprint);
        self.turn = Turn::of_look(Look(statement), self.heap.used_words());
        let (number, current) = (self.threads.len(), self.current);
        let object = self.allocate(self.program.core().thread);
        let mut thread =
            Thread { status: Status { object, ..Status::default() }, ..Thread::default() };
        let body = self.upcall("evaluate").body().expect("the support classes are valid");
        thread.stack.push(body, 0, 0)[0] = statement.predicate.to_register();
        self.threads.push(thread);
        let suspension = self.resume(number, MAX_TURN_TICKS);
        let stack = std::mem::take(&mut self.threads[number].stack);
        self.threads.truncate(number);
        (self.current, self.turn.look, self.turn.footprint) = (current, None, footprint);

        let misdeed = match (suspension, self.blocker) {
            (Suspension::Stopped(stop), _) => match *stop {
                Stop::Halted(_) | Stop::Failed(..) => "ends the execution",
                other => return Err(other),
            },
            _ if self.turn.picks_made > 0 => "makes a choice",
            _ if self.turn.has_read_clock => "reads the clock",
            (Suspension::Returned, _) => return Ok(Some(Answer::Is(self.result as u8 != 0))),
            (Suspension::Threw(throwable), _) => return Ok(Some(Answer::Threw(throwable))),
            (Suspension::Blocked, Blocker::Initialization { .. }) => match statement.kind {
                Some(Predicate::Proposition) => "blocks on a class that a thread is initialising",
                _ => return Ok(None),
            },
            (Suspension::Blocked, _) => "blocks; it must read the state without taking a lock",
            (Suspension::Tick | Suspension::Pause, _) => {
                "does not return within 4 million calls and loop iterations"
            }
        };
        let stack = match stack.frames.is_empty() {
            true => crate::thread::outline(&self.place_of_statement(statement)),
            false => stack.outline(),
        };
        Err(self.refusal(statement, &format!("{misdeed}{stack}")))
    }

    fn refusal(&self, statement: Statement, misdeed: &str) -> Stop {
        Stop::BadInput(format!("the predicate of `{}` {misdeed}", self.text(statement.text)))
    }

    /// Takes the place of the search's watch over the accesses of a predicate.
    #[cold]
    pub(in crate::check) fn access_in_look(&mut self, look: Look, access: Access) -> Outcome<()> {
        let knowledge = &mut self.knowledge;
        // If the program writes it after all, that is a lesson too, and the read comes here again.
        if !knowledge.is_observed(access.location)
            && (!knowledge.is_reducing || knowledge.is_written(access.location))
        {
            knowledge.learn(Lesson::Observed(access.location));
        }
        if access.mode == Mode::Write && !self.is_fresh(access.object) && !self.is_only_caching() {
            let misdeed =
                format!("writes {}{}", self.name_location(access.location), self.stack.outline());
            return Err(crate::Trap::stop(self.refusal(look.0, &misdeed)));
        }
        Ok(())
    }

    /// Whether a write is one that a query makes for itself: in a class initialiser, or inside a
    /// library, which fills caches and takes locks. It is undone like any other.
    fn is_only_caching(&self) -> bool {
        let library = self.frames().map(|it| it.method).take_while(|it| !it.class.is_user_code);
        let called = library.filter(|it| !it.class.is_hidden() && it.name != "evaluate").last();
        called.is_some_and(|it| !(self.program.library.vocabulary.is_mutator)(it.name))
            || self.is_initializing()
    }

    pub(in crate::check) fn is_initializing(&self) -> bool {
        self.frames().any(|it| it.method.name == "<clinit>")
    }

    /// Says that the running thread has just changed what a predicate can see.
    pub(in crate::check) fn show_to_predicates(&mut self) {
        self.turn.is_look_due = true;
        // The predicates see all such changes at once, so no two of them commute.
        self.log_global(Global::Predicates, Mode::Write);
    }
}

impl Statement {
    /// The message of its violation, and where it was made.
    pub(super) fn complaint(self, vm: &Vm, thrown: Option<&str>) -> (String, Vec<StackFrame>) {
        let noun = if self.kind.is_some() { "invariant" } else { "formula" };
        let cause = thrown.map(|it| format!(": its predicate throws {it}")).unwrap_or_default();
        let message = format!("the {noun} `{}` does not hold{cause}", vm.text(self.text));
        (message, vm.place_of_statement(self))
    }
}
