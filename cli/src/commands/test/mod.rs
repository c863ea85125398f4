//! `heddle test`: every schedule of each JUnit, TestNG or jcstress test.

mod parts;
mod requests;

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use mc_core::Budget;
use project::{Discovery, Part, Selection, Test};
use report::Outcome;
use report::text::suite::test_name;
use vm::Failure;

use crate::config::Config;
use crate::destination::Destination;
use crate::error::Error;
use crate::exit::Exit;
use crate::options::Test as Options;
use crate::suite::{self, Terms};
use crate::{host, output, progress, request, user_code};
use requests::{DEFAULT_TIME_OF_A_TEST, Requests};

/// `@ModelCheck` checks one method that JUnit has chosen, and the build writes the reports.
const NOT_FOR_ONE_METHOD: [&str; 9] = [
    "junit-xml",
    "sarif",
    "lcov",
    "html",
    "include-tag",
    "exclude-tag",
    "shard",
    "fail-fast",
    "max-total-time",
];
/// A time that is meant for a short search must not keep a large class from being listed.
const LEAST_TIME_OF_A_LISTING: Duration = Duration::from_secs(1);

pub fn test(given: Box<Options>) -> Result<Exit, Error> {
    let started = Instant::now();
    let mut config = Config::load(&given.checking.config)?;
    let method = given.from_junit.junit_method.as_deref();
    config.defaults.retain(|name| method.is_none() || !NOT_FOR_ONE_METHOD.contains(&name));

    let words = given.checking.words;
    let mut options: Options = config.defaults.beneath(&words).map_err(Error::bad_input)?;
    options.checking.words = words;
    let inputs = [config.file.clone(), options.surroundings.jdk()?.home().to_owned()];
    let destination = Destination::prepare(&options.checking.reports, &inputs)?;
    let mut selection = Selection::new(options.selectors.clone(), options.filter.clone().into())?;

    let modules = parts::modules(&options)?;
    // The time of the project's own build does not count.
    let deadline = options.max_total_time.and_then(|time| Instant::now().checked_add(time));
    let (parts, mut left_out) = parts::parts(&options, &selection, &modules)?;
    let (discoveries, found) = discover(&parts, &selection, listing_budget(&options, deadline))?;
    left_out.extend(parts::left_out_of(&parts, &discoveries));
    if found.is_empty() || options.list {
        left_out.iter().for_each(|it| output::warn(format_args!("left out of {it}")));
    }
    if options.build.described.is_some() && !selection.narrow_to(&found) {
        return Ok(Exit::NoTests);
    }
    if found.is_empty() && !modules.is_empty() {
        return Err(parts::no_tests(&options));
    }
    let unmatched = parts::unmatched_user_code(&options, &discoveries, &modules)?;
    user_code::complain_of(&unmatched, &given.surroundings.user_code)?;
    let mut tests = selection.choose(&found)?;
    // A selector also takes the method's overloads, and its namesakes in nested classes.
    let is_meant = |test: &Test| {
        method.is_some_and(|it| test.found.id.contains(it))
            && options.selectors.iter().any(|it| test.name.starts_with(it))
    };
    if tests.iter().any(is_meant) {
        tests.retain(is_meant);
    }
    if options.list {
        let mut obstacles = tests.iter().filter_map(|test| test.obstacle.as_ref());
        if let Some(cut_short) = obstacles.find(|it| matches!(it, Failure::Incomplete(_))) {
            return Err(cut_short.clone().into());
        }
        let names: String = tests.iter().map(|test| test_name(&test.chosen_name())).collect();
        return output::to_stdout(&names).map(|()| Exit::Success);
    }

    let jobs = host::workers(options.checking.search.jobs).min(tests.len().max(1));
    let requests = Requests::new(&tests, &discoveries, &parts, &config, &options, jobs)?;
    let (fail_fast, wants_coverage) =
        (options.fail_fast, options.checking.reports.wants_coverage());
    let mut coverages = Vec::new();
    let (mut outcomes, unwritten) = (Vec::<Outcome>::new(), OnceLock::new());
    for (origin, (part, discovery)) in parts.iter().zip(discoveries).enumerate() {
        let own: Vec<Test> = tests.iter().filter(|it| it.origin == origin).cloned().collect();
        // Each module has its part of the time that is left, by the number of its tests.
        let tests_left = tests.iter().filter(|it| it.origin >= origin).count().max(1);
        let deadline = deadline.map(|end| {
            let now = Instant::now();
            now + end.saturating_duration_since(now) / tests_left as u32 * own.len() as u32
        });
        let mut show = |outcome: &Outcome| destination.show_progress(outcome);
        let suite::Results { outcomes: mut results, coverages: covered } = suite::check_tests(
            discovery,
            &own,
            Terms { jobs, fail_fast, deadline, wants_coverage },
            &|test, attempt| requests.of(test, attempt),
            &mut show,
            &unwritten,
        )?;
        results.iter_mut().for_each(|it| it.module = part.module_name().map(str::to_owned));
        outcomes.extend(results);
        coverages.extend(covered);
        if fail_fast && outcomes.iter().any(|outcome| !outcome.violations.is_empty()) {
            break;
        }
    }
    if method.is_none() && !tests.iter().any(Test::is_one_invocation) {
        let is_all = options.selectors.is_empty() && tests.len() == found.len() && !fail_fast;
        config.warn_of_idle_entries(&outcomes, is_all);
    }
    report::compare_races(&mut outcomes);
    let exit = destination.publish_suite(outcomes, coverages, &left_out, started.elapsed());
    unwritten.into_inner().map_or(exit, Err)
}

/// For each class.
fn listing_budget(options: &Options, deadline: Option<Instant>) -> Budget {
    let budgets = &options.checking.budgets;
    let time = budgets.max_time.unwrap_or(DEFAULT_TIME_OF_A_TEST).max(LEAST_TIME_OF_A_LISTING);
    // One class that hangs must leave time for the others.
    let share = options.max_total_time.map(|total| (total / 4).max(LEAST_TIME_OF_A_LISTING));
    Budget { max_time: Some(time), share, deadline, ..request::budget(budgets) }
}

/// Also gives the tests of all parts, less those that their build leaves out.
fn discover<'a>(
    parts: &'a [Part],
    selection: &Selection,
    budget: Budget,
) -> Result<(Vec<Discovery<'a>>, Vec<Test>), Error> {
    let (mut discoveries, mut tests) = (Vec::new(), Vec::new());
    for (origin, part) in parts.iter().enumerate() {
        let discovery = progress::of_program("the listing of tests", budget, || {
            part.discover(selection, budget)
        })?;
        tests.extend(discovery.tests.iter().map(|test| Test { origin, ..test.clone() }));
        discoveries.push(discovery);
    }
    Ok((discoveries, tests))
}
