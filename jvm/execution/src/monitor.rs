//! Follows the properties along one execution: a replay, or a plain run.

use temporal::{Automaton, Letter};
use vm::{Event, Failure};

use crate::execution::{Execution, Valuation};
use crate::finding::{Broken, When};
use crate::properties::Translated;

#[derive(Default)]
pub struct Monitor {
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
    /// One for each check. A plain run, which may be endless, keeps only the last.
    letters: Vec<Letter>,
}

impl Monitor {
    pub fn of(property: String) -> Self {
        Self { only: Some(property), runs: Vec::new() }
    }

    /// Checks the state that the execution is in, and leaves it as it is. No thread may be running.
    pub fn check(&mut self, execution: &mut Execution) -> Result<Option<Broken>, Failure> {
        let Valuation { broken, formulas, .. } = execution.evaluate_predicates_aside()?;
        self.runs.truncate(formulas.len());
        for (index, (statement, translated, formula)) in formulas.into_iter().enumerate() {
            if index == self.runs.len() {
                let (broken, states) =
                    (Broken::new(&execution.vm, statement, None), vec![Automaton::START]);
                self.runs.push(Run { translated, broken, states, letters: Vec::new() });
            }
            let run = &mut self.runs[index];
            match &self.only {
                Some(only) if *only == run.broken.text => {
                    run.announce_changes(execution, formula.letter)
                }
                Some(_) => {}
                None => run.letters.clear(),
            }
            run.read(formula.letter);
        }
        let mut broken =
            broken.iter().map(|(it, thrown)| Broken::new(&execution.vm, *it, thrown.clone()));
        Ok(broken.find(|it| self.follows(it)).or_else(|| {
            self.first(When::Now, |run| {
                run.states.iter().any(|&at| run.translated.automaton.is_doomed(at))
            })
        }))
    }

    /// For an execution that ends in the state of the last check.
    pub fn at_end(&self) -> Option<Broken> {
        self.first(When::AtEnd, |Run { translated, states, letters, .. }| {
            let last = letters[letters.len() - 1];
            states.iter().any(|&at| translated.automaton.accepts_for_ever(at, last))
        })
    }

    /// For an execution that has come back to the state of so many checks ago, and repeats from
    /// there. This needs no automaton, and so checks the one that found the cycle.
    pub fn on_cycle(&self, checks: usize) -> Option<Broken> {
        self.first(When::OnCycle, |Run { translated, letters, .. }| {
            let (stem, cycle) = letters.split_at(letters.len().saturating_sub(checks));
            !translated.formula.holds_on(stem, cycle)
        })
    }

    fn follows(&self, broken: &Broken) -> bool {
        self.only.as_ref().is_none_or(|only| *only == broken.text)
    }

    fn first(&self, when: When, is_broken: impl Fn(&Run) -> bool) -> Option<Broken> {
        let mut runs = self.runs.iter().filter(|run| self.follows(&run.broken));
        runs.find(|run| is_broken(run)).map(|run| Broken { when, ..run.broken.clone() })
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

    /// Tells which propositions the last transition has changed.
    fn announce_changes(&self, execution: &mut Execution, letter: Letter) {
        let changed = self.letters.last().map_or(letter, |last| last ^ letter);
        for (bit, proposition) in self.translated.formula.propositions().iter().enumerate() {
            if changed >> bit & 1 == 1 && execution.vm.has_thread(execution.vm.running.thread) {
                execution.emit(Event::Proposition {
                    name: &proposition.name,
                    holds: letter >> bit & 1 == 1,
                });
            }
        }
    }
}
