//! What is asked of each test. The command line comes first, then `@ModelCheck`, then the patterns
//! of `heddle.toml`, then its defaults.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use execution::Races;
use project::{Discovery, Part, Test};

use crate::config::{Annotations, Config};
use crate::error::Error;
use crate::host;
use crate::options::{Layer, Test as Options};
use crate::request::{self, Request};
use crate::trace::{self, Named};

/// So that one huge test cannot stall the rest, where `--max-total-time` does not see to that.
pub const DEFAULT_TIME_OF_A_TEST: Duration = Duration::from_secs(60);

pub struct Requests<'a> {
    /// By the test's origin and unique id.
    tests: HashMap<(usize, String), Particulars>,
    config: &'a Config,
    of_run: &'a Options,
    memory_share: u64,
    /// For each test. With fewer tests than cores, each gets several.
    workers: usize,
}

struct Particulars {
    options: Layer,
    /// Below `--trace-dir`, so that its traces do not take the place of a namesake's.
    trace_folder: PathBuf,
}

impl<'a> Requests<'a> {
    /// All are tried before the first search, so that a bad attribute costs no result.
    pub fn new(
        tests: &[Test],
        discoveries: &[Discovery],
        parts: &[Part],
        config: &'a Config,
        of_run: &'a Options,
        jobs: usize,
    ) -> Result<Self, Error> {
        let annotations = discoveries.iter().map(|it| it.class_path().map(Annotations::new));
        let mut annotations = annotations.collect::<Result<Vec<_>, _>>()?;
        let memory = host::memory_budget(of_run.checking.budgets.max_memory);
        let mut requests = Self {
            tests: HashMap::new(),
            config,
            of_run,
            memory_share: memory / jobs as u64,
            workers: host::workers(of_run.checking.search.jobs) / jobs,
        };
        let trace_folders = trace_folders(discoveries, parts);
        let mut tried = Vec::new();
        for test in tests {
            let mut options = config.layer_for(&test.name);
            options.cover_with(&annotations[test.origin].layer_for(test)?);
            let is_new = !tried.contains(&options);
            tried.extend(is_new.then(|| options.clone()));

            let trace_folder = trace_folders[&key(test)].clone();
            requests.tests.insert(key(test), Particulars { options, trace_folder });
            if is_new {
                requests.of(test, 0)?;
            }
        }
        Ok(requests)
    }

    /// Each further attempt has the next seed.
    pub fn of(&self, test: &Test, attempt: u64) -> Result<Request, Error> {
        let (Self { of_run, .. }, particulars) = (self, &self.tests[&key(test)]);
        let Options { mut checking, .. } = (particulars.options.beneath(&of_run.checking.words))
            .map_err(|cause| Error::bad_input(format!("for {}, {cause}", test.name)))?;
        checking.search.seed = Some(request::seed(&checking.search).wrapping_add(attempt));
        checking.reports.trace_dir.extend(&particulars.trace_folder);
        if test.is_stress_test() {
            // Its report lists all its own outcomes, also those that come after a forbidden one.
            (checking.search.keep_going, checking.search.outcomes) = (true, false);
            checking.semantics.races = Races::Off;
        }
        let budgets = &mut checking.budgets;
        budgets.max_time =
            budgets.max_time.or(of_run.max_total_time).or(Some(DEFAULT_TIME_OF_A_TEST));
        if budgets.max_memory == of_run.checking.budgets.max_memory {
            budgets.max_memory = Some(self.memory_share);
        }
        Request::new(&test.name, checking, self.config, self.workers)
    }
}

/// All tests that were found count, so that another shard or selector comes to the same folders.
fn trace_folders(discoveries: &[Discovery], parts: &[Part]) -> HashMap<(usize, String), PathBuf> {
    let found = || {
        let parts = discoveries.iter().enumerate();
        parts.flat_map(|(origin, part)| part.tests.iter().map(move |test| (origin, test)))
    };
    let folders = trace::folders(found().map(|(origin, test)| Named {
        test: &test.name,
        origin,
        module: parts[origin].module_name().unwrap_or_default(),
    }));
    found().map(|(origin, test)| (origin, test.found.id.clone())).zip(folders).collect()
}

fn key(test: &Test) -> (usize, String) {
    (test.origin, test.found.id.clone())
}
