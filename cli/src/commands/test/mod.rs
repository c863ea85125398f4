//! `heddle test`: every schedule of each JUnit test.

mod parts;
mod requests;

use std::sync::OnceLock;
use std::time::Instant;

use project::{Discovery, Part, Selection, Test};
use report::Outcome;
use report::text::suite::test_name;

use crate::config::Config;
use crate::destination::Destination;
use crate::error::Error;
use crate::exit::Exit;
use crate::options::Test as Options;
use crate::suite::{self, Pace};
use crate::{host, output};
use requests::Requests;

/// `@ModelCheck` checks one method that JUnit has chosen, and the build writes the reports.
const NOT_FOR_ONE_METHOD: [&str; 8] =
    ["junit-xml", "sarif", "lcov", "html", "include-tag", "exclude-tag", "shard", "fail-fast"];

pub fn test(given: Box<Options>) -> Result<Exit, Error> {
    let started = Instant::now();
    let mut config = Config::load(&given.checking.config)?;
    let method = given.from_junit.junit_method.as_deref();
    config.defaults.retain(|name| method.is_none() || !NOT_FOR_ONE_METHOD.contains(&name));

    let words = given.checking.words;
    let mut options: Options = config.defaults.beneath(&words).map_err(Error::bad_input)?;
    options.checking.words = words;
    let destination = Destination::prepare(&options.checking.reports)?;
    let selection = Selection::new(options.selectors.clone(), options.filter.clone().into())?;

    let modules = parts::modules(&options)?;
    let parts = parts::parts(&options, &selection, &modules)?;
    let (discoveries, found) = discover(&parts, &selection)?;
    if found.is_empty() && !modules.is_empty() {
        return Err(parts::no_tests(&options));
    }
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
        let names: String = tests.iter().map(|test| test_name(&test.chosen_name())).collect();
        return output::to_stdout(&names).map(|()| Exit::Success);
    }

    let jobs = host::workers(options.checking.search.jobs).min(tests.len().max(1));
    let requests = Requests::new(&tests, &discoveries, &parts, &config, &options, jobs)?;
    let pace = Pace { jobs, fail_fast: options.fail_fast };
    let (mut outcomes, unwritten) = (Vec::<Outcome>::new(), OnceLock::new());
    for (origin, (part, discovery)) in parts.iter().zip(discoveries).enumerate() {
        let own: Vec<Test> = tests.iter().filter(|it| it.origin == origin).cloned().collect();
        let mut show = |outcome: &Outcome| destination.show_progress(outcome);
        let mut results = suite::check_tests(
            discovery,
            &own,
            pace,
            &|test| requests.of(test),
            &mut show,
            &unwritten,
        )?;
        results.iter_mut().for_each(|it| it.module = part.module_name().map(str::to_owned));
        outcomes.extend(results);
        if pace.fail_fast && outcomes.iter().any(|outcome| !outcome.violations.is_empty()) {
            break;
        }
    }
    if method.is_none() && !tests.iter().any(Test::is_one_invocation) {
        let is_all = options.selectors.is_empty() && tests.len() == found.len() && !pace.fail_fast;
        config.warn_of_idle_entries(&outcomes, is_all);
    }
    let exit = destination.publish_suite(outcomes, started.elapsed());
    unwritten.into_inner().map_or(exit, Err)
}

/// Also gives the tests of all parts, less those that their build leaves out.
fn discover<'a>(
    parts: &'a [Part],
    selection: &Selection,
) -> Result<(Vec<Discovery<'a>>, Vec<Test>), Error> {
    let (mut discoveries, mut tests) = (Vec::new(), Vec::new());
    for (origin, part) in parts.iter().enumerate() {
        let discovery = part.discover(selection)?;
        tests.extend(discovery.tests.iter().map(|test| Test { origin, ..test.clone() }));
        discoveries.push(discovery);
    }
    Ok((discoveries, tests))
}
