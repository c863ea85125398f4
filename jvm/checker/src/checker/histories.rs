//! Finds the smallest history that fails a linearizability check.
//!
//! A strategy may come upon any failing history first. Further searches then go through the
//! rounds in order, and in each through the scenarios size by size. They only cut executions short,
//! so what they find replays without them.

use std::time::Duration;

use execution::{FailingHistory, Focus, Histories, Perturbations, SharedHistories};
use explain::Violation;
use mc_core::strategy::{Dfs, Sweep};
use mc_core::{Budget, Conclusion, Member, Options, Portfolio, Report, Stats, search_in_parallel};

use super::Checker;
use super::rounds::{Rounds, round_of};
use crate::options::Shrinking;
use crate::pass::Findings;

/// A random search can find a history among more scenarios than a sweep would ever get through.
const MAX_STATES_OF_A_SIZE: u64 = 1_000_000;

impl Checker {
    /// Replaces each failing history of a search by the smallest of its check, as far as what is left
    /// of the budget allows.
    pub fn shrink_histories(
        &mut self,
        report: &mut Report<Violation>,
        options: &Options,
        jobs: usize,
    ) {
        let Some(pass) = self.pass.as_ref().filter(|_| self.options.shrinking != Shrinking::Off)
        else {
            return;
        };
        let histories = pass.execution.rules.histories.clone();
        let told = std::mem::take(&mut histories.lock().reported);
        let covered = self.rounds.covered;
        // A search that stops at its first violation has found none in the rounds that it covers.
        let first = match covered {
            Some(_) if !options.keep_going => self.round().perturbations,
            _ => Perturbations::NONE,
        };
        let rounds = std::mem::replace(&mut self.rounds, Rounds::held(covered));
        let mut misuse = None;
        for violation in &mut report.counterexamples {
            let Some(found) = told.iter().find(|it| it.text == violation.message) else { continue };
            let findings = self.replace_findings();
            let stats = &mut report.stats;
            let mut hunt = Hunt { checker: self, histories: &histories, options, jobs, stats };
            match hunt.plainest(found, first) {
                Ok(smallest) => *violation = smallest,
                Err(conclusion @ Conclusion::BadInput(_)) => misuse = Some(conclusion),
                Err(_) => violation.note_unshrunk_history(),
            }
            *self.findings() = findings;
        }
        // Results that cannot be compared may be all that is wrong with a larger history too.
        if let Some(conclusion) = misuse {
            (report.conclusion, report.exhausted_by) = (conclusion, None);
            report.counterexamples.clear();
            report.found_by.clear();
        }
        histories.lock().focus = None;
        self.rounds = rounds;
    }

    /// What a search with a focus comes across on its way is no part of the result.
    fn replace_findings(&mut self) -> Findings {
        std::mem::replace(self.findings(), Findings { needs_no_audit: true, ..Findings::default() })
    }

    fn findings(&mut self) -> &mut Findings {
        &mut self.pass.as_mut().expect("a search has found a history").findings
    }
}

struct Hunt<'a> {
    checker: &'a mut Checker,
    histories: &'a SharedHistories,
    options: &'a Options,
    jobs: usize,
    /// Those of all searches so far.
    stats: &'a mut Stats,
}

impl Hunt<'_> {
    /// The smallest history of the first round that has one. The error is the conclusion of the
    /// search that did not find it.
    fn plainest(
        &mut self,
        found: &FailingHistory,
        mut perturbations: Perturbations,
    ) -> Result<Violation, Conclusion> {
        loop {
            if self.checker.round().perturbations != perturbations {
                self.checker.rounds.next = Some(round_of(perturbations));
            }
            if let Some(smallest) = self.smallest_of_round(found)? {
                return Ok(smallest);
            }
            let next = self.checker.next_perturbation().ok_or(Conclusion::Exhausted)?;
            perturbations = perturbations.with(next);
        }
    }

    fn smallest_of_round(
        &mut self,
        found: &FailingHistory,
    ) -> Result<Option<Violation>, Conclusion> {
        let check = found.check;
        for size in 1.. {
            let report = self.search(Focus { check, size, wanted: None });
            match report.conclusion {
                Conclusion::Exhausted => {}
                // The history that was found needs a later round, which may well be within reach.
                Conclusion::Incomplete(_) if size > found.size => break,
                conclusion => return Err(conclusion),
            }
            let Histories { least, largest_size, .. } = std::mem::take(&mut *self.histories.lock());
            if let Some(least) = least {
                let text = least.text.clone();
                let report = self.search(Focus { check, size, wanted: Some(least) });
                let smallest = report.counterexamples.into_iter().find(|it| it.message == text);
                return smallest.map(Some).ok_or(report.conclusion);
            }
            if size >= largest_size {
                break;
            }
        }
        Ok(None)
    }

    fn search(&mut self, focus: Focus) -> Report<Violation> {
        *self.histories.lock() = Histories { focus: Some(focus), ..Histories::default() };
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
