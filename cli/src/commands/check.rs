//! `heddle check`: every schedule.

use std::hash::{BuildHasher, RandomState};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::time::Instant;

use classpath::Jdk;
use jvm::report::Violation;
use jvm::{CheckOptions, Checker, Failure, Launch};
use mc_core::{Budget, Conclusion};

use crate::exit::{Error, Exit};
use crate::host;
use crate::options::{Budgets, Check};
use crate::program::Program;
use crate::report::{Destination, Ending, Found, Outcome, Search};
use crate::trace::{self, Setting, Trace};

pub fn check(options: Box<Check>) -> Result<Exit, Error> {
    let started = Instant::now();
    let Check { program, search, budgets, semantics, reports } = *options;
    let destination = Destination::prepare(reports.json)?;
    let jdk = Jdk::locate(program.jdk.as_deref())?;
    let setting = Setting {
        jdk: (&jdk).into(),
        working_directory: std::env::current_dir().ok(),
        program: Program::new(program)?,
        options: semantics.into(),
    };
    let (launch, _compiled) = setting.program.launch(jdk)?;

    let mut outcome = Outcome::new(&launch, setting.options);
    let search_report = Search {
        strategy: search.strategy,
        // Short enough to retype, and to survive a JSON reader that has only doubles.
        seed: search.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32),
        lists_outcomes: search.outcomes,
        livelocks: search.livelocks,
    };
    let check_options = CheckOptions {
        semantics: setting.options,
        reduction: !search.no_reduction,
        outcomes: search.outcomes,
    };
    let search_options = mc_core::Options {
        budget: budget(&budgets),
        keep_going: search.keep_going,
        livelocks: search.livelocks,
    };
    let (violations, failure) =
        explore(launch, check_options, &search_report, &search_options, &mut outcome);
    outcome.search = Some(search_report);
    outcome.ending = match failure {
        None => Ending::Complete,
        Some(Failure::Unsupported(reason)) => Ending::Unsupported(reason),
        Some(Failure::Incomplete(reason)) => Ending::Incomplete(reason),
        Some(Failure::BadInput(reason)) if !violations.is_empty() => Ending::Incomplete(reason),
        Some(bad_input) => return Err(bad_input.into()),
    };

    // A trace that cannot be written must not cost the user the report.
    let traces_written = write_traces(violations, &setting, &reports.trace_dir, &mut outcome);
    outcome.seconds = started.elapsed().as_secs_f64();
    let published = destination.publish(&outcome);
    traces_written.and(published)
}

/// Returns the violations, and what stopped the search if that was neither its end nor a violation.
fn explore(
    launch: Launch,
    check_options: CheckOptions,
    search: &Search,
    search_options: &mc_core::Options,
    outcome: &mut Outcome,
) -> (Vec<Violation>, Option<Failure>) {
    let mut checker = match Checker::new(launch, runtime_stubs::library(), check_options) {
        // Freeing millions of states takes time, and the process is about to end.
        Ok(checker) => ManuallyDrop::new(checker),
        Err(failure) => return (Vec::new(), Some(failure)),
    };
    let mut strategy = search.strategy.build(search.seed);
    let report = mc_core::search(&mut *checker, &mut *strategy, search_options);
    outcome.stats = report.stats;
    outcome.observations = checker.observations();
    let failure = match report.conclusion {
        Conclusion::Exhausted | Conclusion::Counterexample => None,
        Conclusion::Incomplete(reason) => Some(Failure::Incomplete(reason)),
        Conclusion::Unsupported(reason) => Some(Failure::Unsupported(reason)),
        Conclusion::BadInput(reason) => Some(Failure::BadInput(reason)),
    };
    (report.counterexamples, failure)
}

fn budget(budgets: &Budgets) -> Budget {
    let &Budgets { max_time, max_states, max_depth, max_memory } = budgets;
    let bytes = max_memory.unwrap_or_else(host::default_memory_budget);
    Budget { max_time, max_states, max_depth, max_memory: bytes.try_into().ok() }
}

/// Adds the violations to the outcome, also those whose trace cannot be written.
fn write_traces(
    violations: Vec<Violation>,
    setting: &Setting,
    folder: &Path,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let mut all_written = Ok(());
    for (index, violation) in violations.into_iter().enumerate() {
        let file = folder.join(trace::file_name(&outcome.target, index));
        let written = Trace::new(setting.clone(), &violation).write(&file);
        outcome.violations.push(Found { violation, trace: written.is_ok().then_some(file) });
        all_written = all_written.and(written);
    }
    all_written
}
