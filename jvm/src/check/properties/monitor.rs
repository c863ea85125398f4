//! Follows the properties along one execution: a replay, or a plain run.

use temporal::{Automaton, Letter};

use super::formulas::Translated;
use super::looking::Sight;
use super::statements::Statement;
use crate::check::knowledge::Shortcuts;
use crate::report::StackFrame;
use crate::trap::Stop;
use crate::vm::Purpose;
use crate::{Failure, Vm};

#[derive(Default)]
pub(crate) struct Monitor {
    /// The name or the formula that a trace is about. A plain run follows all.
    only: Option<String>,
    /// One for each formula that has been stated.
    runs: Vec<Run>,
}

struct Run {
    translated: &'static Translated,
    broken: Broken,
    /// Where the automaton can be after the letters so far.
    states: Vec<temporal::State>,
    /// One for each look. A plain run, which may be endless, keeps only the last.
    letters: Vec<Letter>,
}

/// A property that does not hold.
#[derive(Clone)]
pub(crate) struct Broken {
    /// The name, or the formula.
    pub text: String,
    pub message: String,
    /// What follows the message in a summary.
    pub circumstance: &'static str,
    pub stated_at: Vec<StackFrame>,
}

impl Monitor {
    pub fn of(property: String) -> Self {
        Self { only: Some(property), runs: Vec::new() }
    }

    /// Looks at the state that the VM is in, and leaves it as it is. No thread may be running.
    pub fn look(&mut self, vm: &mut Vm) -> Result<Option<Broken>, Failure> {
        let Sight { broken, formulas, .. } = vm.look_at_copy()?;
        self.runs.truncate(formulas.len());
        for (index, (statement, translated, watch)) in formulas.into_iter().enumerate() {
            if index == self.runs.len() {
                let (broken, states) = (Broken::new(vm, statement, None), vec![Automaton::START]);
                self.runs.push(Run { translated, broken, states, letters: Vec::new() });
            }
            let run = &mut self.runs[index];
            match &self.only {
                Some(only) if *only == run.broken.text => run.narrate(vm, watch.letter),
                Some(_) => {}
                None => run.letters.clear(),
            }
            run.read(watch.letter);
        }
        let mut broken = broken.iter().map(|(it, thrown)| Broken::new(vm, *it, thrown.as_deref()));
        Ok(broken.find(|it| self.follows(it)).or_else(|| {
            self.first("", |run| {
                run.states.iter().any(|&at| run.translated.automaton.is_doomed(at))
            })
        }))
    }

    /// For an execution that ends in the state of the last look.
    pub fn at_end(&self) -> Option<Broken> {
        self.first(
            " on an execution that ends, and so repeats its last state",
            |Run { translated, states, letters, .. }| {
                let last = letters[letters.len() - 1];
                states.iter().any(|&at| translated.automaton.accepts_for_ever(at, last))
            },
        )
    }

    /// For an execution that has come back to the state of so many looks ago, and repeats from
    /// there. This needs no automaton, and so checks the one that found the cycle.
    pub fn on_cycle(&self, looks: usize) -> Option<Broken> {
        self.first(
            " on a fair schedule that repeats for ever",
            |Run { translated, letters, .. }| {
                let (stem, cycle) = letters.split_at(letters.len().saturating_sub(looks));
                !translated.formula.holds_on(stem, cycle)
            },
        )
    }

    fn follows(&self, broken: &Broken) -> bool {
        self.only.as_ref().is_none_or(|only| *only == broken.text)
    }

    fn first(
        &self,
        circumstance: &'static str,
        is_broken: impl Fn(&Run) -> bool,
    ) -> Option<Broken> {
        let mut runs = self.runs.iter().filter(|run| self.follows(&run.broken));
        runs.find(|run| is_broken(run)).map(|run| Broken { circumstance, ..run.broken.clone() })
    }
}

impl Run {
    fn read(&mut self, letter: Letter) {
        let automaton = &self.translated.automaton;
        let mut next: Vec<_> =
            self.states.iter().flat_map(|&at| automaton.successors(at, letter)).collect();
        next.sort_unstable();
        next.dedup();
        self.states = next;
        self.letters.push(letter);
    }

    /// Tells which propositions the last step has changed.
    fn narrate(&self, vm: &mut Vm, letter: Letter) {
        let changed = self.letters.last().map_or(letter, |last| last ^ letter);
        for (bit, proposition) in self.translated.formula.propositions().iter().enumerate() {
            if changed >> bit & 1 == 1 && vm.has_thread(vm.current) {
                vm.narrate(|_| format!("({} is now {})", proposition.name, letter >> bit & 1 == 1));
            }
        }
    }
}

impl Broken {
    fn new(vm: &Vm, statement: Statement, thrown: Option<&str>) -> Self {
        let (message, stated_at) = statement.complaint(vm, thrown);
        Self { text: vm.text(statement.text), message, circumstance: "", stated_at }
    }
}

impl Vm {
    fn look_at_copy(&mut self) -> Result<Sight, Failure> {
        if self.statements().is_empty() {
            return Ok(Sight::default());
        }
        let observer = self.observer.take();
        let mut copy = self.clone();
        self.observer = observer;
        if self.has_one_schedule() {
            // Nothing of the copy may reach the host or the shared tables.
            (copy.purpose, copy.is_prefix) = (Purpose::Check { keeps_output: false }, false);
            copy.knowledge.shortcuts = Shortcuts::Only(Default::default());
            copy.knowledge.watches_all_reads = true;
        }
        let sight = copy.look().map_err(|stop| match stop {
            Stop::Revoked => Failure::BadInput(
                "the trace no longer fits the program: a predicate has changed".to_owned(),
            ),
            other => other.into_failure(),
        })?;
        if self.has_one_schedule() {
            self.knowledge.lessons = copy.knowledge.lessons;
            self.knowledge.apply_lessons();
        }
        Ok(sight)
    }
}
