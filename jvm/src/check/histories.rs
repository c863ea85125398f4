//! The VM's part in a linearizability check: the order of calls in time, and the smallest history.
//!
//! A history is hardest to explain when its calls begin late and return early. So neither needs a
//! switch of its own: a beginning joins the turn after it, and a return the turn before.
//!
//! A strategy may come upon any failing history first. Further searches then go through the
//! scenarios size by size. They only cut executions short, so what they find replays without them.

use std::sync::Arc;
use std::time::Duration;

use mc_core::strategy::{Dfs, Sweep};
use mc_core::{Budget, Conclusion, Member, Options, Portfolio, Report, Stats, search_in_parallel};

use super::Checker;
use super::findings::Findings;
use super::turn::Effect;
use crate::program::Shared;
use crate::report::{Clue, Violation};
use crate::{Mode, Outcome, Shrinking, Vm};

/// A random search can find a history among more scenarios than a sweep would ever get through.
const MAX_STATES_OF_A_SIZE: u64 = 1_000_000;

/// A history that no order explains. Of two of the same check, the lesser is the one to show.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FailingHistory {
    /// Counts the checks of an execution.
    pub check: i32,
    /// The number of calls, and that of the pairs which run at the same time.
    pub size: i32,
    pub overlaps: i32,
    pub text: String,
    /// A hash of the scenario.
    pub scenario: i32,
}

/// All passes and workers of a check share it.
#[derive(Clone, Default)]
pub(crate) struct Histories(Arc<Shared<Ledger>>);

#[derive(Default)]
struct Ledger {
    /// It changes only between two searches.
    focus: Option<Focus>,
    /// Those that have become violations.
    told: Vec<FailingHistory>,
    /// The least that has been seen under the focus.
    least: Option<FailingHistory>,
}

struct Focus {
    check: i32,
    size: i32,
    /// The one history that is to be a violation. Without it, none is.
    wanted: Option<FailingHistory>,
}

impl Vm {
    /// Announces that the running thread begins a call.
    pub fn announce_call(&mut self) -> Outcome<()> {
        self.pass(Effect::Plain)?;
        self.log_returns(Mode::Read);
        Ok(())
    }

    /// Announces that its call has returned.
    pub fn announce_return(&mut self) -> Outcome<()> {
        self.commit_turn()?;
        self.log_returns(Mode::Write);
        Ok(())
    }

    /// An earlier check than that in focus is passed by its scenario without calls.
    pub fn focus_on_size(&mut self, check: i32, size: i32) -> Outcome<()> {
        self.end_if(|focus| size != if check == focus.check { focus.size } else { 0 })
    }

    pub fn focus_on_scenario(&mut self, scenario: i32) -> Outcome<()> {
        self.end_if(|focus| focus.wanted.as_ref().is_some_and(|it| it.scenario != scenario))
    }

    pub fn end_linearizability_check(&mut self, check: i32) -> Outcome<()> {
        self.end_if(|focus| check == focus.check)
    }

    /// Gives the violation's message. The search is told the same for all histories of a check, so
    /// that it reports one of them.
    pub fn note_failing_history(&mut self, history: FailingHistory) -> Outcome<String> {
        let mut ledger = self.histories.0.lock();
        if ledger.least.as_ref().is_none_or(|least| history < *least) {
            ledger.least = Some(history.clone());
        }
        drop(ledger);
        self.end_if(|focus| focus.wanted.as_ref() != Some(&history))?;
        if !self.is_narrating() {
            return Ok(format!("check {} is not linearizable", history.check));
        }
        let message = history.text.clone();
        self.histories.0.lock().told.push(history);
        Ok(message)
    }

    fn end_if(&mut self, is_beside: impl FnOnce(&Focus) -> bool) -> Outcome<()> {
        let must_end = self.histories.0.lock().focus.as_ref().is_some_and(is_beside);
        if must_end { Err(self.halt(0)?) } else { Ok(()) }
    }
}

impl Checker {
    /// Replaces each failing history of a search by the smallest of its check, as far as what is left
    /// of the budget allows.
    pub fn shrink_histories(
        &mut self,
        report: &mut Report<Violation>,
        options: &Options,
        jobs: usize,
    ) {
        let Some(pass) = self.pass.as_ref().filter(|it| it.shrinking != Shrinking::Off) else {
            return;
        };
        let histories = pass.vm.histories.clone();
        let told = std::mem::take(&mut histories.0.lock().told);
        let mut misuse = None;
        for violation in &mut report.counterexamples {
            let Some(found) = told.iter().find(|it| it.text == violation.message) else { continue };
            let findings = self.replace_findings();
            let stats = &mut report.stats;
            let mut hunt = Hunt { checker: self, histories: &histories, options, jobs, stats };
            match hunt.smallest(found) {
                Ok(smallest) => *violation = smallest,
                Err(conclusion @ Conclusion::BadInput(_)) => misuse = Some(conclusion),
                Err(_) => {
                    let text = "A smaller history may fail too: the search for one did not finish";
                    violation.explanation.clues.push(Clue::aside(text.to_owned(), Vec::new()));
                }
            }
            *self.findings() = findings;
        }
        // Results that cannot be compared may be all that is wrong with a larger history too.
        if let Some(conclusion) = misuse {
            (report.conclusion, report.exhausted_by) = (conclusion, None);
            report.counterexamples.clear();
            report.found_by.clear();
        }
        histories.0.lock().focus = None;
    }

    /// What a search with a focus comes across on its way is no part of the result.
    fn replace_findings(&mut self) -> Findings {
        std::mem::replace(self.findings(), Findings { has_sampled: true, ..Findings::default() })
    }

    fn findings(&mut self) -> &mut Findings {
        &mut self.pass.as_mut().expect("a search has found a history").findings
    }
}

struct Hunt<'a> {
    checker: &'a mut Checker,
    histories: &'a Histories,
    options: &'a Options,
    jobs: usize,
    /// Those of all searches so far.
    stats: &'a mut Stats,
}

impl Hunt<'_> {
    /// The error is the conclusion of the search that did not find it.
    fn smallest(&mut self, found: &FailingHistory) -> Result<Violation, Conclusion> {
        let check = found.check;
        for size in 1..=found.size {
            let survey = self.search(Focus { check, size, wanted: None });
            if survey.conclusion != Conclusion::Exhausted {
                return Err(survey.conclusion);
            }
            let least = self.histories.0.lock().least.take();
            if let Some(least) = least {
                let text = least.text.clone();
                let report = self.search(Focus { check, size, wanted: Some(least) });
                let smallest = report.counterexamples.into_iter().find(|it| it.message == text);
                return smallest.ok_or(report.conclusion);
            }
        }
        Err(Conclusion::Exhausted)
    }

    fn search(&mut self, focus: Focus) -> Report<Violation> {
        *self.histories.0.lock() = Ledger { focus: Some(focus), ..Ledger::default() };
        self.checker.replace_findings();
        let (whole, spent) = (self.options.budget, Duration::from_secs_f64(self.stats.seconds));
        let states_left = whole.max_states.unwrap_or(u64::MAX).saturating_sub(self.stats.states);
        let budget = Budget {
            max_time: whole.max_time.map(|time| time.saturating_sub(spent)),
            max_states: Some(states_left.min(MAX_STATES_OF_A_SIZE)),
            ..whole
        };
        // A deadlock or a race on the way must not end it.
        let options = Options { budget, keep_going: true, livelocks: false, ..*self.options };
        let dfs = Member::new("dfs", Box::new(Sweep::new(Box::<Dfs>::default()).pruning()));
        let team = Portfolio::new(Some(dfs), Vec::new());
        let report = search_in_parallel(self.checker, team, &options, self.jobs);
        self.stats.states += report.stats.states;
        self.stats.transitions += report.stats.transitions;
        self.stats.seconds += report.stats.seconds;
        self.stats.search_seconds += report.stats.search_seconds;
        report
    }
}
