//! What is asked of each test. The command line comes first, then `@ModelCheck`, then the patterns
//! of `heddle.toml`, then its defaults.

use std::collections::HashMap;
use std::time::Duration;

use project::{Discovery, Part, Test};

use crate::config::{Annotations, Config};
use crate::error::Error;
use crate::host;
use crate::options::Test as Options;
use crate::request::Request;

/// So that one huge test cannot stall the rest.
const DEFAULT_TIME_OF_A_TEST: Duration = Duration::from_secs(60);

/// By the test's origin and unique id.
pub struct Requests(HashMap<(usize, String), Request>);

impl Requests {
    /// All are made before the first search, so that a bad attribute costs no result.
    pub fn new(
        tests: &[Test],
        discoveries: &[Discovery],
        parts: &[Part],
        config: &Config,
        of_run: &Options,
        jobs: usize,
    ) -> Result<Self, Error> {
        let annotations = discoveries.iter().map(|it| it.class_path().map(Annotations::new));
        let annotations = annotations.collect::<Result<Vec<_>, _>>()?;
        let memory_of_run = of_run.checking.budgets.max_memory;
        let share = host::memory_budget(memory_of_run) / jobs as u64;
        // With fewer tests than cores, each gets several.
        let workers = host::workers(of_run.checking.search.jobs) / jobs;
        let mut first_origins = HashMap::new();
        let requests = tests.iter().map(|test| {
            let mut layer = config.layer_for(&test.name);
            layer.cover_with(&annotations[test.origin].layer_for(test)?);
            let Options { mut checking, .. } = (layer.beneath(&of_run.checking.words))
                .map_err(|cause| Error::bad_input(format!("for {}, {cause}", test.name)))?;
            let budgets = &mut checking.budgets;
            budgets.max_time = budgets.max_time.or(Some(DEFAULT_TIME_OF_A_TEST));
            if budgets.max_memory == memory_of_run {
                budgets.max_memory = Some(share);
            }
            let mut request = Request::new(&test.name, checking, config, workers)?;
            // A namesake in another module must not take the place of the first one's trace.
            if *first_origins.entry(&test.name).or_insert(test.origin) != test.origin {
                let module = parts[test.origin].module_name().unwrap_or_default();
                request.trace_dir.push(format!("{}-{}", test.origin + 1, module.replace(':', "-")));
            }
            Ok(((test.origin, test.found.id.clone()), request))
        });
        requests.collect::<Result<_, _>>().map(Self)
    }

    pub fn of(&self, test: &Test) -> &Request {
        &self.0[&(test.origin, test.found.id.clone())]
    }
}
