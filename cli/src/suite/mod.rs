//! Shares the tests of one class path out among workers, each with a VM of its own.

mod invocations;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{OnceLock, mpsc};
use std::time::Instant;

use checker::Suite;
use execution::{TestNote, TestRun};
use project::{Discovery, Setting, Test};
use report::Outcome;
use vm::Failure;

use crate::error::Error;
use crate::job::Explored;
use crate::recording::Recordings;
use crate::request::Request;

/// As much as the main thread has, on which `heddle check` searches.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Copy)]
pub struct Pace {
    /// How many tests are checked at once.
    pub jobs: usize,
    /// Whether a violation keeps further tests from starting.
    pub fail_fast: bool,
}

/// Checks each test as `request_for` asks, and returns the results in the order of `tests`.
/// `on_result` sees each as soon as it is known. `unwritten` takes the first failure to write a
/// trace, which must not cost the user the results.
pub fn check_tests<'a>(
    discovery: Discovery<'_>,
    tests: &[Test],
    pace: Pace,
    request_for: &'a (dyn Fn(&Test) -> &'a Request + Sync),
    on_result: &mut dyn FnMut(&Outcome) -> Result<(), Error>,
    unwritten: &OnceLock<Error>,
) -> Result<Vec<Outcome>, Error> {
    let Discovery { suite, setting, launcher, .. } = discovery;
    let queue = Queue {
        tests,
        next: AtomicUsize::new(0),
        is_closed: AtomicBool::new(false),
        fail_fast: pace.fail_fast,
        setting,
        request_for,
        unwritten,
        recordings: Recordings::new(&launcher),
    };
    let (sender, receiver) = mpsc::channel();
    let mut results = Vec::new();
    std::thread::scope(|scope| {
        let mut first_suite = Some(suite);
        for _ in 0..pace.jobs.min(tests.len()) {
            let (suite, sender, queue, launcher) =
                (first_suite.take(), sender.clone(), &queue, &launcher);
            let work = move || {
                let report = |result| drop(sender.send(Ok(result)));
                let suite = suite.map_or_else(|| launcher.boot_suite(), Ok).map_err(Error::from);
                if let Err(error) = suite.and_then(|mut suite| queue.work(&mut suite, &report)) {
                    let _ = sender.send(Err(error));
                }
            };
            let worker = std::thread::Builder::new().stack_size(STACK_BYTES);
            if let Err(error) = worker.spawn_scoped(scope, work) {
                queue.is_closed.store(true, Relaxed);
                return Err(Error::bad_input(format!(
                    "cannot start a worker: {error}; lower --jobs"
                )));
            }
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

struct Queue<'a, 'r> {
    tests: &'a [Test],
    next: AtomicUsize,
    is_closed: AtomicBool,
    fail_fast: bool,
    setting: &'a Setting,
    request_for: &'r (dyn Fn(&Test) -> &'r Request + Sync),
    unwritten: &'a OnceLock<Error>,
    recordings: Recordings<'a>,
}

impl Queue<'_, '_> {
    /// Checks tests until none is left. `report` gets each result with its test's position.
    fn work(&self, suite: &mut Suite, report: &dyn Fn((usize, Outcome))) -> Result<(), Error> {
        while !self.is_closed.load(Relaxed) {
            let position = self.next.fetch_add(1, Relaxed);
            let Some(test) = self.tests.get(position) else { break };
            let request = (self.request_for)(test);
            if let Some(obstacle) = test.obstacle.clone() {
                // One result stands for the whole class, and the other classes go on.
                let obstacle = match obstacle {
                    Failure::BadInput(reason) => Failure::Unsupported(reason),
                    other => other,
                };
                report((position, self.conclude(request, &test.name, Err(obstacle))?));
                continue;
            }
            let mut check = |run, name: &str| self.check(suite, request, run, name);
            invocations::for_each_invocation(test, &mut check, &mut |outcome| {
                self.is_closed.fetch_or(self.fail_fast && !outcome.violations.is_empty(), Relaxed);
                report((position, outcome));
            })?;
        }
        Ok(())
    }

    fn check(
        &self,
        suite: &mut Suite,
        request: &Request,
        run: TestRun,
        name: &str,
    ) -> Result<(Outcome, Vec<TestNote>), Error> {
        let _span = tracing::info_span!("test", name).entered();
        tracing::info!("checking a test");
        let (started, job) = (Instant::now(), &request.job);
        let (explored, notes) = crate::progress::of_test(name, job.search_options.budget, || {
            let options = request.check_options(name, &self.setting_of(request, name));
            suite.check(run, &options, |checker| job.explore_test(checker))
        });
        let mut outcome = self.conclude(request, name, explored)?;
        outcome.seconds = started.elapsed().as_secs_f64();
        Ok((outcome, notes))
    }

    fn setting_of(&self, request: &Request, name: &str) -> Setting {
        let options = request.job.check_options.semantics;
        Setting { test: Some(name.to_owned()), options, ..self.setting.clone() }
    }

    fn conclude(
        &self,
        request: &Request,
        name: &str,
        explored: Result<Explored, Failure>,
    ) -> Result<Outcome, Error> {
        let setting = self.setting_of(request, name);
        let mut outcome = Outcome::new(name, &setting.jdk.version, setting.options);
        if let Err(error) = request.conclude(&mut outcome, &setting, explored, &self.recordings)? {
            let _ = self.unwritten.set(error);
        }
        Ok(outcome)
    }
}
