//! What `heddle check` and `heddle test` have in common: from their options to a search, and from
//! its end to an outcome with traces.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use checker::CheckOptions;
use execution::{Failures, Semantics};
use explain::{MachineReport, Observations, Violation};
use mc_core::{Budget, Conclusion};
use project::Setting;
use project::files::absolute;
use report::{Ending, Found, Outcome, Search};
use vm::Failure;

use crate::config::{Acceptances, Config};
use crate::error::Error;
use crate::host;
use crate::job::{Explored, Job};
use crate::options::{Budgets, Checking, SearchOptions, StrategyName};
use crate::plan::Plan;
use crate::recording::Recordings;
use crate::trace::{self, EarlyTraces, Trace};

/// One for the whole command. Short enough to retype, and to survive a JSON reader that has only
/// doubles.
static SEED: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(()) >> 32);

pub struct Request {
    pub job: Job,
    asked: Search,
    acceptances: Arc<Acceptances>,
    trace_dir: PathBuf,
    early_traces: EarlyTraces,
    wants_page: bool,
}

impl Request {
    /// `target` is a test or a main class. `workers` serve one search.
    pub fn new(
        target: &str,
        options: Checking,
        config: &Config,
        workers: usize,
    ) -> Result<Self, Error> {
        let Checking { search, budgets, figures, semantics, reports, .. } = options;
        let seed = seed(&search);
        let acceptances = Arc::clone(&config.acceptances);
        let failures = Failures::ignoring(semantics.ignore_uncaught.clone());
        let semantics = Semantics::from(semantics);
        let keep_going =
            search.keep_going || acceptances.may_accept_a_violation(target, semantics.races);
        let check_options = CheckOptions {
            semantics,
            failures,
            reductions: search.reductions.chosen(),
            outcomes: search.outcomes,
            targets: search.targets,
            context_depth: figures.context_depth.into(),
            shrinking: match (search.no_shrink, keep_going) {
                (true, _) => checker::Shrinking::Off,
                (false, true) => checker::Shrinking::SameText,
                (false, false) => checker::Shrinking::AnyNumbers,
            },
            is_hunt: search.strategy.is_hunt(),
            asks_about_set_up: false,
            on_violation: None,
            strengthened: BTreeSet::new(),
        };
        let plan = Plan::new(search.strategy, figures, seed, workers, &budgets)?;
        let search_options = mc_core::Options {
            budget: budget(&budgets),
            keep_going,
            livelocks: search.livelocks,
            resident_bytes: None,
        };
        let wants_page = reports.html.is_some();
        let wants_coverage = reports.wants_coverage();
        let asked = Search {
            // The name that started this process will start the next one too.
            replayer: std::env::args_os()
                .next()
                .map_or("heddle".into(), |it| it.to_string_lossy().into_owned()),
            strategy: search.strategy.text(),
            can_prove: search.strategy.can_prove(),
            allow_incomplete: budgets.allow_incomplete,
            lists_unconfirmed: search.strategy == StrategyName::RaceGuided,
            seed,
            lists_outcomes: search.outcomes,
            livelocks: search.livelocks,
            exhausted_by: None,
            has_seen_all: false,
            preemption_bound: None,
        };
        let job = Job { plan, check_options, search_options, wants_coverage };
        let (trace_dir, early_traces) = (reports.trace_dir, EarlyTraces::default());
        Ok(Self { wants_page, job, asked, acceptances, trace_dir, early_traces })
    }

    /// Those of the job, for a search that writes each trace at once.
    pub fn check_options(&self, target: &str, setting: &Setting) -> CheckOptions {
        let on_violation = Some(self.early_traces.writer(&self.trace_dir, target, setting));
        CheckOptions { on_violation, ..self.job.check_options.clone() }
    }

    /// Completes an outcome. The inner result is that of writing the traces, since a trace that
    /// cannot be written must not cost the user the report.
    pub fn conclude(
        &self,
        outcome: &mut Outcome,
        setting: &Setting,
        explored: Result<Explored, Failure>,
        recordings: &Recordings<'_>,
    ) -> Result<Result<(), Error>, Error> {
        let mut told = self.asked.clone();
        let (mut violations, conclusion) = match explored {
            Ok(Explored { report, observations, coverage }) => {
                outcome.coverage = coverage;
                told.has_seen_all =
                    report.conclusion == Conclusion::Exhausted && report.counterexamples.is_empty();
                (outcome.stats, outcome.observations) = (report.stats, observations);
                (told.exhausted_by, told.preemption_bound) =
                    (report.exhausted_by, report.preemption_bound);
                (
                    report.counterexamples.into_iter().zip(report.found_by).collect(),
                    report.conclusion,
                )
            }
            Err(Failure::Incomplete(reason)) => (Vec::new(), Conclusion::Incomplete(reason)),
            Err(Failure::Unsupported(reason)) => (Vec::new(), Conclusion::Unsupported(reason)),
            Err(bad_input) => return Err(bad_input.into()),
        };
        // What lies behind a violation has not been seen.
        if let Some(strategy) = told.exhausted_by.as_ref().filter(|_| told.has_seen_all) {
            violations.extend(absences(&outcome.observations).map(|it| (it, strategy.clone())));
        }
        outcome.search = Some(told);
        outcome.sources = setting.sources();
        outcome.ending = match conclusion {
            Conclusion::Exhausted | Conclusion::Counterexample => Ending::Complete,
            Conclusion::Unsupported(reason) => Ending::Unsupported(reason),
            Conclusion::BadInput(reason) if violations.is_empty() => {
                return Err(Error::bad_input(reason));
            }
            Conclusion::Incomplete(reason) | Conclusion::BadInput(reason) => {
                Ending::Incomplete(reason)
            }
        };

        let written = self.write_traces(violations, setting, outcome);
        self.early_traces.remove_surplus(&self.trace_dir, outcome);
        self.acceptances.apply(outcome);
        let (verdict, states) = (outcome.verdict().name(), outcome.stats.states);
        tracing::info!(verdict, states, "the search has ended");
        if self.wants_page {
            recordings.add_to(outcome, self.job.search_options.budget);
        }
        Ok(written)
    }

    /// Adds the violations to the outcome, also those whose trace cannot be written.
    fn write_traces(
        &self,
        violations: Vec<(Violation, String)>,
        setting: &Setting,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let mut all_written = Ok(());
        for (index, (violation, strategy)) in violations.into_iter().enumerate() {
            let mut trace = None;
            if violation.has_trace() {
                let file = self.trace_dir.join(trace::file_name(&outcome.target, index));
                let content =
                    Trace::new(setting.clone(), &violation.schedule, Some((&violation).into()));
                let written =
                    absolute(&file).map_err(Error::from).and_then(|it| content.write(&it));
                trace = written.is_ok().then_some(file);
                all_written = all_written.and(written);
            }
            outcome.violations.push(Found { violation, strategy: Some(strategy), trace });
        }
        all_written
    }
}

/// What must be reachable, and has not been reached.
pub fn absences(observations: &Observations) -> impl Iterator<Item = Violation> {
    let unseen = observations.reachable.iter().filter(|(_, is_seen)| !**is_seen);
    let messages =
        unseen.map(|(name, _)| format!("`{name}` is to be reachable, but is true in no state"));
    let of_machines = observations.machines.iter().flat_map(MachineReport::violations);
    messages.map(Violation::of_absence).chain(of_machines)
}

pub fn seed(search: &SearchOptions) -> u64 {
    search.seed.unwrap_or(*SEED)
}

pub fn budget(budgets: &Budgets) -> Budget {
    let &Budgets { max_time, max_states, max_depth, max_memory, .. } = budgets;
    let bytes = host::memory_budget(max_memory);
    Budget {
        max_time,
        max_states,
        max_depth,
        max_memory: bytes.try_into().ok(),
        monitor: Some(&crate::progress::MONITOR),
        ..Budget::default()
    }
}
