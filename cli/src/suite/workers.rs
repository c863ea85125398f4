//! Shares work out among threads, each of which keeps a VM of its own from one round to the next.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError, mpsc};

use checker::Suite;
use project::Launcher;

use crate::error::Error;

/// As much as the main thread has, on which `heddle check` searches.
const STACK_BYTES: usize = 8 << 20;

/// Does one task, and hands over its results. Says whether further tasks may start.
pub type Work<'a, Task, T> =
    dyn Fn(&mut Suite, Task, &mut dyn FnMut(T)) -> Result<bool, Error> + Sync + 'a;

pub struct Workers<'a> {
    /// Each is booted by the thread that first needs it.
    suites: Vec<Option<Suite>>,
    launcher: &'a Launcher<'a>,
    test_classes: Vec<String>,
}

impl<'a> Workers<'a> {
    pub fn new(
        mut first: Suite,
        launcher: &'a Launcher<'a>,
        test_classes: Vec<String>,
        jobs: usize,
    ) -> Self {
        first.expect_tests_of(test_classes.clone());
        let suites = std::iter::once(Some(first)).chain((1..jobs).map(|_| None)).collect();
        Self { suites, launcher, test_classes }
    }

    pub fn suites(&self) -> impl Iterator<Item = &Suite> {
        self.suites.iter().flatten()
    }

    /// Starts the tasks in their order, and returns those that were not started. `receive` sees each
    /// result on the calling thread.
    pub fn run<Task: Send, T: Send>(
        &mut self,
        tasks: Vec<Task>,
        work: &Work<'_, Task, T>,
        receive: &mut dyn FnMut(T) -> Result<(), Error>,
    ) -> Result<Vec<Task>, Error> {
        let Self { suites, launcher, test_classes } = self;
        let (count, queue) = (tasks.len(), Mutex::new(tasks.into_iter()));
        let is_closed = AtomicBool::new(false);
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let serve = |suite: &mut Option<Suite>, report: &mut dyn FnMut(T)| {
            let suite = match suite {
                Some(suite) => suite,
                None => {
                    let suite = suite.insert(launcher.boot_suite()?);
                    suite.expect_tests_of(test_classes.clone());
                    suite
                }
            };
            while !is_closed.load(Relaxed)
                && let Some(task) = next()
            {
                is_closed.fetch_or(!work(suite, task, report)?, Relaxed);
            }
            Ok::<_, Error>(())
        };
        let (sender, receiver) = mpsc::channel::<Result<T, Error>>();
        std::thread::scope(|scope| {
            let started = suites.iter_mut().take(count).try_for_each(|suite| {
                let (sender, serve) = (sender.clone(), &serve);
                let worker = std::thread::Builder::new().stack_size(STACK_BYTES);
                let spawned = worker.spawn_scoped(scope, move || {
                    if let Err(error) = serve(suite, &mut |result| drop(sender.send(Ok(result)))) {
                        let _ = sender.send(Err(error));
                    }
                });
                spawned.map(drop).map_err(|error| {
                    Error::bad_input(format!("cannot start a worker: {error}; lower --jobs"))
                })
            });
            drop(sender);
            let received =
                started.and_then(|()| receiver.into_iter().try_for_each(|result| receive(result?)));
            is_closed.store(true, Relaxed);
            received
        })?;
        Ok(queue.into_inner().unwrap_or_else(PoisonError::into_inner).collect())
    }
}
