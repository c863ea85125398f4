//! Evaluates the predicates in one state, on a thread that the program does not have.

use mc_core::ActiveFormula;
use vm::{Blocker, Failure, Heap, Phase, Ref, Status, Stop, Suspension, Thread, outline};

use super::Execution;
use crate::assumptions::Named;
use crate::properties::{Predicate, Statement, Translated, translate};
use crate::semantics::Purpose;
use crate::transition::{MAX_TRANSITION_TICKS, Transition};

/// What the statements of an execution make of one state.
#[derive(Default)]
pub struct Valuation {
    /// The invariants that do not hold, each with what its predicate has thrown, if anything.
    pub broken: Vec<(Statement, Option<String>)>,
    /// Each `reachable`, and whether it is true here.
    pub goals: Vec<(Statement, bool)>,
    /// The threads that a policy does not let move.
    pub vetoed: Vec<usize>,
    pub(crate) formulas: Vec<(Statement, &'static Translated, ActiveFormula)>,
}

impl Valuation {
    pub fn formulas(&self) -> impl Iterator<Item = ActiveFormula> {
        self.formulas.iter().map(|&(.., formula)| formula)
    }
}

enum Answer {
    Is(bool),
    Threw(Ref),
}

impl Execution {
    /// This leaves the VM changed, so it runs between two restores or on a copy.
    pub fn evaluate_predicates(&mut self) -> Result<Valuation, Stop> {
        let (statements, mut valuation) = (Statement::all(&self.vm), Valuation::default());
        let mut propositions = Vec::new();
        for &statement in &statements {
            let Some(kind) = statement.kind else { continue };
            if kind == Predicate::Policy {
                self.add_vetoes(statement, &mut valuation.vetoed)?;
                continue;
            }
            match (kind, self.evaluate(statement, None)?) {
                (_, None) | (Predicate::Invariant, Some(Answer::Is(true))) => {}
                (Predicate::Invariant, Some(Answer::Is(false))) => {
                    valuation.broken.push((statement, None))
                }
                (Predicate::Invariant, Some(Answer::Threw(throwable))) => {
                    valuation
                        .broken
                        .push((statement, Some(self.vm.summarize_throwable(throwable))));
                }
                (_, Some(Answer::Threw(throwable))) => {
                    return Err(self.thrown(statement, throwable));
                }
                (Predicate::Reachable, Some(Answer::Is(truth))) => {
                    valuation.goals.push((statement, truth))
                }
                (Predicate::Proposition, Some(Answer::Is(true))) => {
                    propositions.push(self.vm.text(statement.text))
                }
                (Predicate::Proposition | Predicate::Score | Predicate::Policy, _) => {}
            }
        }
        for statement in statements.into_iter().filter(|it| it.kind.is_none()) {
            let translated = translate(&self.vm.text(statement.text));
            let translated = translated.map_err(|error| Stop::Error(Failure::BadInput(error)))?;
            let used = translated.formula.propositions().iter().enumerate();
            let letter = used
                .filter(|(_, it)| propositions.contains(&it.name))
                .fold(0, |letter, (bit, _)| letter | 1 << bit);
            let formula = ActiveFormula { automaton: &translated.automaton, letter };
            valuation.formulas.push((statement, translated, formula));
        }
        Ok(valuation)
    }

    /// What the program's `Verify.score` makes of the state. This leaves the VM changed too. What is
    /// wrong with that function shows when the state is expanded.
    pub fn score(&mut self) -> Option<i32> {
        let statements = Statement::all(&self.vm);
        let score = *statements.iter().find(|it| it.kind == Some(Predicate::Score))?;
        let transition = std::mem::take(&mut self.rules.transition);
        let answer = self.evaluate(score, None);
        self.rules.transition = transition;
        matches!(answer, Ok(Some(Answer::Is(_)))).then_some(self.vm.running.result as i32)
    }

    fn add_vetoes(&mut self, policy: Statement, vetoed: &mut Vec<usize>) -> Result<(), Stop> {
        for thread in Vec::from_iter(self.living_threads()) {
            match self.evaluate(policy, Some(self.vm.state.threads[thread].status.object))? {
                Some(Answer::Is(false)) => vetoed.push(thread),
                Some(Answer::Threw(throwable)) => return Err(self.thrown(policy, throwable)),
                Some(Answer::Is(true)) | None => {}
            }
        }
        Ok(())
    }

    fn thrown(&self, statement: Statement, throwable: Ref) -> Stop {
        let misdeed = format!("throws {}", self.vm.sketch_throwable(throwable));
        Stop::Error(statement.refusal(&self.vm, &misdeed))
    }

    /// [`Execution::evaluate_predicates`], on a copy.
    pub(crate) fn evaluate_predicates_aside(&mut self) -> Result<Valuation, Failure> {
        if Statement::all(&self.vm).is_empty() {
            return Ok(Valuation::default());
        }
        // A frozen heap is only lent, since a replay comes here after every step.
        let trial = self.vm.state.heap.begin_trial();
        let mut copy = if trial.is_some() { self.copy_with_own_heap() } else { self.clone() };
        copy.rules.steering = None;
        if self.rules.has_one_schedule() {
            // Nothing of the copy may reach the host or the shared tables.
            copy.rules.purpose = Purpose::Check { keeps_output: false };
            copy.vm.state.base.phase = Phase::Branched;
            copy.rules.assumptions.named = Named::Only(Default::default());
            copy.watch_all_reads(true);
        }
        let valuation = copy.evaluate_predicates();
        if let Some(trial) = trial {
            std::mem::swap(&mut self.vm.state.heap, &mut copy.vm.state.heap);
            self.vm.state.heap.end_trial(trial);
        }
        let valuation = valuation.map_err(|stop| match stop {
            Stop::Invalidated => Failure::BadInput(
                "the trace no longer fits the program: a predicate has changed".to_owned(),
            ),
            other => other.into_failure(),
        })?;
        if self.rules.has_one_schedule() {
            self.rules.assumptions.pending = copy.rules.assumptions.pending;
            self.apply_refinements();
        }
        Ok(valuation)
    }

    /// This execution is left with an empty heap.
    fn copy_with_own_heap(&mut self) -> Self {
        let heap = std::mem::replace(&mut self.vm.state.heap, Heap::new(self.vm.program));
        let mut copy = self.clone();
        copy.vm.state.heap = heap;
        copy
    }

    /// `None` if the state has no answer, because another thread is initialising a class that the
    /// predicate needs. A policy is asked about a `thread`.
    fn evaluate(
        &mut self,
        statement: Statement,
        thread: Option<Ref>,
    ) -> Result<Option<Answer>, Stop> {
        let vm = &mut self.vm;
        let first_fresh_word = vm.state.heap.used_words();
        self.rules.transition =
            Transition { evaluating: Some(statement), first_fresh_word, ..Transition::default() };
        let (number, last_to_run) = (vm.state.threads.len(), vm.running.thread);
        let status = Status { object: vm.allocate(vm.program.core().thread), ..Status::default() };
        let stack = match (statement.kind, thread) {
            (_, Some(thread)) => vm.upcall_stack("allows", &[statement.predicate, thread]),
            (Some(Predicate::Score), _) => vm.upcall_stack("score", &[statement.predicate]),
            _ => vm.upcall_stack("evaluate", &[statement.predicate]),
        };
        vm.state.threads.push(Thread { status, stack });

        let suspension = self.run_for(number, MAX_TRANSITION_TICKS);
        let (vm, transition) = (&mut self.vm, &mut self.rules.transition);
        let stack = std::mem::take(&mut vm.state.threads[number].stack);
        vm.state.threads.truncate(number);
        (vm.running.thread, transition.evaluating) = (last_to_run, None);
        let misdeed = match (suspension, vm.running.blocker) {
            (Suspension::Stopped(stop), _) => match *stop {
                Stop::Halted(_) | Stop::Failed(..) => "ends the execution",
                other => return Err(other),
            },
            _ if transition.picks_made > 0 => "makes a choice",
            _ if transition.has_read_clock => "reads the clock",
            (Suspension::Returned, _) => return Ok(Some(Answer::Is(vm.running.result as u8 != 0))),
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
            true => outline(&statement.place(vm)),
            false => stack.outline(),
        };
        Err(Stop::Error(statement.refusal(vm, &format!("{misdeed}{stack}"))))
    }
}
