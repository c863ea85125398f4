//! `heddle test`: every schedule of each JUnit test.

use std::time::{Duration, Instant};

use classpath::Jdk;

use super::request::Request;
use crate::exit::{Error, Exit};
use crate::options::Test as Options;
use crate::program::Program;
use crate::suite::{self, Discovery, Pace, Selection};
use crate::{host, output};

/// So that one huge test cannot stall the rest.
const DEFAULT_TIME_OF_A_TEST: Duration = Duration::from_secs(60);

pub fn test(options: Box<Options>) -> Result<Exit, Error> {
    let started = Instant::now();
    let Options { selectors, list, fail_fast, surroundings, mut checking } = *options;
    let jobs = host::workers(checking.search.jobs);
    let budgets = &mut checking.budgets;
    budgets.max_time = budgets.max_time.or(Some(DEFAULT_TIME_OF_A_TEST));
    budgets.max_memory =
        Some(budgets.max_memory.unwrap_or_else(host::default_memory_budget) / jobs as u64);
    let request = Request::new(checking, 1)?;
    let destination = &request.destination;

    let jdk = Jdk::locate(surroundings.jdk.as_deref())?;
    let selection = Selection::new(selectors)?;
    let program = Program::of_tests(surroundings, &selection);
    let setting = request.setting(&jdk, program);
    let discovery = Discovery::new(&setting, jdk)?;
    let tests = selection.choose(&discovery.tests)?;
    if list {
        let names: String = tests.iter().map(|test| crate::report::test_name(&test.name)).collect();
        return output::to_stdout(&names).map(|()| Exit::Success);
    }

    let pace = Pace { jobs, fail_fast };
    let outcomes =
        suite::check_tests(discovery, &tests, pace, &|_| Ok(&request), &mut |outcome| {
            destination.show_progress(outcome)
        })?;
    destination.publish_suite(outcomes, started.elapsed())
}
