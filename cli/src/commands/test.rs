//! `heddle test`: every schedule of each JUnit test.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use classpath::Jdk;
use jvm::Suite;

use super::request::Request;
use crate::exit::{Error, Exit};
use crate::options::Test as Options;
use crate::program::Program;
use crate::report::Outcome;
use crate::suite::{self, Selection, Test};
use crate::trace::Setting;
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
    let (launch, launcher) = setting.program.launch(jdk)?;
    let (first_suite, tests) = suite::discover(launch, &request.job.check_options)?;
    let chosen: Vec<&Test> = selection.choose(&tests)?.into_iter().map(|it| &tests[it]).collect();
    if list {
        let names: String =
            chosen.iter().map(|test| crate::report::test_name(&test.name)).collect();
        return output::to_stdout(&names).map(|()| Exit::Success);
    }

    let queue = Queue {
        tests: chosen,
        next: AtomicUsize::new(0),
        is_closed: AtomicBool::new(false),
        fail_fast,
    };
    let (sender, receiver) = mpsc::channel();
    let mut results = Vec::new();
    std::thread::scope(|scope| {
        let mut first_suite = Some(first_suite);
        for _ in 0..jobs.min(queue.tests.len()) {
            let (suite, sender) = (first_suite.take(), sender.clone());
            let (queue, request, setting, launcher) = (&queue, &request, &setting, &launcher);
            scope.spawn(move || {
                let worked = (|| {
                    let suite = match suite {
                        Some(suite) => suite,
                        None => {
                            suite::discover(launcher.launch_again()?, &request.job.check_options)?.0
                        }
                    };
                    queue.work(&suite, request, setting, &|result| drop(sender.send(Ok(result))))
                })();
                if let Err(error) = worked {
                    queue.is_closed.store(true, Relaxed);
                    let _ = sender.send(Err(error));
                }
            });
        }
        drop(sender);
        receiver.into_iter().try_for_each(|result| {
            let (position, outcome) = result?;
            destination.show_progress(&outcome)?;
            results.push((position, outcome));
            Ok::<_, Error>(())
        })
    })?;
    results.sort_by_key(|result| result.0);
    let outcomes: Vec<Outcome> = results.into_iter().map(|result| result.1).collect();
    destination.publish_suite(outcomes, started.elapsed())
}

/// The tests that the workers share out.
struct Queue<'a> {
    tests: Vec<&'a Test>,
    next: AtomicUsize,
    is_closed: AtomicBool,
    fail_fast: bool,
}

impl Queue<'_> {
    /// Checks tests until none is left. `report` gets each result with its test's position.
    fn work(
        &self,
        suite: &Suite,
        request: &Request,
        setting: &Setting,
        report: &dyn Fn((usize, Outcome)),
    ) -> Result<(), Error> {
        let mut check = |id: &str, name: &str| {
            let started = Instant::now();
            let explored = suite.checker(id).map(|checker| request.job.explore_alone(checker));
            let setting = Setting { test: Some(name.to_owned()), ..setting.clone() };
            let mut outcome = Outcome::new(name, setting.jdk.clone(), setting.options);
            request.conclude(&mut outcome, &setting, explored)??;
            outcome.seconds = started.elapsed().as_secs_f64();
            Ok((outcome, suite.take_notes()))
        };
        while !self.is_closed.load(Relaxed) {
            let position = self.next.fetch_add(1, Relaxed);
            let Some(test) = self.tests.get(position) else { break };
            suite::for_each_invocation(test, &mut check, &mut |outcome| {
                self.is_closed.fetch_or(self.fail_fast && !outcome.violations.is_empty(), Relaxed);
                report((position, outcome));
            })?;
        }
        Ok(())
    }
}
