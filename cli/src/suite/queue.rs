//! Shares the tests of one class path out among workers, each with a VM of its own.

use std::borrow::Borrow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::Instant;

use jvm::Suite;

use super::{Discovery, Test, invocations};
use crate::commands::Request;
use crate::exit::Error;
use crate::report::Outcome;
use crate::trace::Setting;

#[derive(Clone, Copy)]
pub struct Pace {
    /// How many tests are checked at once.
    pub jobs: usize,
    /// Whether a violation keeps further tests from starting.
    pub fail_fast: bool,
}

/// Checks each test as `request_for` asks, and returns the results in the order of `tests`.
/// `on_result` sees each as soon as it is known.
pub fn check_tests<R: Borrow<Request>>(
    discovery: Discovery<'_>,
    tests: &[Test],
    pace: Pace,
    request_for: &(dyn Fn(&Test) -> Result<R, Error> + Sync),
    on_result: &mut dyn FnMut(&Outcome) -> Result<(), Error>,
) -> Result<Vec<Outcome>, Error> {
    let Discovery { suite, source, .. } = discovery;
    let queue = Queue {
        tests,
        next: AtomicUsize::new(0),
        is_closed: AtomicBool::new(false),
        fail_fast: pace.fail_fast,
        setting: source.setting,
        request_for,
    };
    let (sender, receiver) = mpsc::channel();
    let mut results = Vec::new();
    std::thread::scope(|scope| {
        let mut first_suite = Some(suite);
        for _ in 0..pace.jobs.min(tests.len()) {
            let (suite, sender, queue, source) =
                (first_suite.take(), sender.clone(), &queue, &source);
            scope.spawn(move || {
                let report = |result| drop(sender.send(Ok(result)));
                let suite = suite.map_or_else(|| source.boot_again(), Ok);
                if let Err(error) = suite.and_then(|suite| queue.work(&suite, &report)) {
                    let _ = sender.send(Err(error));
                }
            });
        }
        drop(sender);
        let received = receiver.into_iter().try_for_each(|result| {
            let (position, outcome) = result?;
            on_result(&outcome)?;
            results.push((position, outcome));
            Ok::<_, Error>(())
        });
        queue.is_closed.store(true, Relaxed);
        received
    })?;
    results.sort_by_key(|result| result.0);
    Ok(results.into_iter().map(|result| result.1).collect())
}

struct Queue<'a, R> {
    tests: &'a [Test],
    next: AtomicUsize,
    is_closed: AtomicBool,
    fail_fast: bool,
    setting: &'a Setting,
    request_for: &'a (dyn Fn(&Test) -> Result<R, Error> + Sync),
}

impl<R: Borrow<Request>> Queue<'_, R> {
    /// Checks tests until none is left. `report` gets each result with its test's position.
    fn work(&self, suite: &Suite, report: &dyn Fn((usize, Outcome))) -> Result<(), Error> {
        while !self.is_closed.load(Relaxed) {
            let position = self.next.fetch_add(1, Relaxed);
            let Some(test) = self.tests.get(position) else { break };
            let request = (self.request_for)(test)?;
            let mut check = |id: &str, name: &str| {
                Ok((self.check(suite, request.borrow(), id, name)?, suite.take_notes()))
            };
            invocations::for_each_invocation(test, &mut check, &mut |outcome| {
                self.is_closed.fetch_or(self.fail_fast && !outcome.violations.is_empty(), Relaxed);
                report((position, outcome));
            })?;
        }
        Ok(())
    }

    fn check(
        &self,
        suite: &Suite,
        request: &Request,
        id: &str,
        name: &str,
    ) -> Result<Outcome, Error> {
        let (started, job) = (Instant::now(), &request.job);
        let explored = crate::progress::of_test(name, job.search_options.budget, || {
            suite.checker(id, &job.check_options).map(|it| job.explore_alone(it))
        });
        let options = job.check_options.semantics;
        let setting = Setting { test: Some(name.to_owned()), options, ..self.setting.clone() };
        let mut outcome = Outcome::new(name, setting.jdk.clone(), options);
        request.conclude(&mut outcome, &setting, explored)??;
        outcome.seconds = started.elapsed().as_secs_f64();
        Ok(outcome)
    }
}
