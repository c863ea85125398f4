//! Runs a plan, with a checker for each worker, and puts their findings together.

use std::collections::HashSet;
use std::mem::ManuallyDrop;

use jvm::report::{Coverage, Observations, Violation, ViolationKind};
use jvm::{CheckOptions, Checker, Failure, Launch};
use mc_core::{Conclusion, Helper, Options, Report, search_in_parallel};

use crate::plan::Plan;
use crate::program::Launcher;

pub struct Job {
    pub plan: Plan,
    pub check_options: CheckOptions,
    pub search_options: Options,
    /// Otherwise only an incomplete search collects it, since that reads the whole class path.
    pub wants_coverage: bool,
}

pub struct Explored {
    pub report: Report<Violation>,
    pub observations: Observations,
    pub coverage: Option<Coverage>,
}

/// What a helper knows besides its report.
type Learnt = (Observations, Option<Coverage>);

impl Job {
    /// Searches with no other worker.
    pub fn explore_alone(&self, mut checker: Checker) -> Explored {
        let report = mc_core::search(&mut checker, self.plan.team(), &self.search_options);
        let coverage = self.wants_coverage.then(|| checker.coverage());
        Explored { report, observations: checker.observations(), coverage }
    }

    pub fn explore(&self, launch: Launch, launcher: &Launcher<'_>) -> Result<Explored, Failure> {
        // Freeing millions of states takes time, and the process is about to end.
        let mut checker = ManuallyDrop::new(self.boot(launch)?);
        let (team, helpers) = (self.plan.team(), self.plan.helpers);
        let (mut report, others) =
            search_in_parallel(&mut *checker, team, &self.search_options, helpers, |it| {
                self.help(&it, launcher)
            });
        if !others.is_empty() {
            drop_repeats(&mut report);
        }
        let is_incomplete = matches!(report.conclusion, Conclusion::Incomplete(_));
        let mut coverage = (self.wants_coverage || is_incomplete).then(|| checker.coverage());
        let mut observations = checker.observations();
        for (observed, covered) in others {
            merge(&mut observations, observed);
            if let Some((all, covered)) = coverage.as_mut().zip(covered) {
                all.merge(covered);
            }
        }
        Ok(Explored { report, observations, coverage })
    }

    fn help(
        &self,
        helper: &Helper<'_>,
        launcher: &Launcher<'_>,
    ) -> Option<(Report<Violation>, Learnt)> {
        // The first worker has done the same with success, and can do without this one.
        let mut checker = self.boot(launcher.launch_again().ok()?).ok()?;
        let report = helper.search(&mut checker, self.plan.team_of_helper(helper.number));
        let coverage =
            (self.wants_coverage || !helper.is_search_decided()).then(|| checker.coverage());
        let observations = checker.observations();
        if helper.is_search_over() {
            std::mem::forget(checker);
        }
        Some((report, (observations, coverage)))
    }

    fn boot(&self, launch: Launch) -> Result<Checker, Failure> {
        Checker::new(launch, runtime_stubs::library(), self.check_options.clone())
    }
}

fn merge(all: &mut Observations, other: Observations) {
    let Observations {
        races,
        outcomes,
        assumptions,
        swallowed,
        relies_on_sequential_consistency,
        instructions,
        warnings,
    } = other;
    add_new(&mut all.races, races, |a, b| a.location == b.location);
    add_new(&mut all.swallowed, swallowed, |a, b| {
        a.description == b.description && a.stack == b.stack
    });
    add_new(&mut all.warnings, warnings, |a, b| {
        a.kind == b.kind
            && a.sites
                .iter()
                .map(|it| it.stack.first())
                .eq(b.sites.iter().map(|it| it.stack.first()))
    });
    all.outcomes.extend(outcomes);
    all.assumptions.extend(assumptions);
    all.relies_on_sequential_consistency |= relies_on_sequential_consistency;
    all.instructions += instructions;
}

fn add_new<T>(all: &mut Vec<T>, more: Vec<T>, is_same: impl Fn(&T, &T) -> bool) {
    for item in more {
        if !all.iter().any(|known| is_same(known, &item)) {
            all.push(item);
        }
    }
}

/// Keeps one of the violations that several workers have found.
fn drop_repeats(report: &mut Report<Violation>) {
    let mut seen = HashSet::new();
    let found = report.counterexamples.drain(..).zip(report.found_by.drain(..));
    let distinct: Vec<_> = found.filter(|(it, _)| seen.insert((it.kind, identity(it)))).collect();
    (report.counterexamples, report.found_by) = distinct.into_iter().unzip();
}

/// What tells violations of one kind apart, whichever threads play the parts.
fn identity(violation: &Violation) -> Vec<String> {
    if let Some(race) = &violation.race {
        return vec![race.location.clone()];
    }
    if let Some(throwable) = violation.throwables.first() {
        let frames = throwable.stack.iter().map(ToString::to_string);
        return frames.chain([throwable.description.clone()]).collect();
    }
    let threads = violation.threads.iter().filter(|_| violation.kind == ViolationKind::Deadlock);
    let places = threads.filter_map(|thread| thread.stack.iter().find(|it| it.is_user_code));
    let mut places: Vec<_> = places.map(ToString::to_string).collect();
    places.sort();
    places
}
