//! Checks the tests of one class path. Under `--max-total-time` that goes in rounds: the first gives
//! every test a little time, and the later ones share the rest among those that can use it.

mod invocations;
mod set_ups;
mod shares;
mod tester;
mod workers;

use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::time::Instant;

use coverage::Coverage;
use mc_core::Budget;
use project::{Discovery, Test};
use report::{Outcome, Verdict};
use set_ups::{SetUps, TIME_OF_A_START_UP};
use shares::{Claim, Shares};
use tester::{Checked, Requests, Tester, Unfinished};
use workers::Workers;

use crate::error::Error;
use crate::progress::MONITOR;
use crate::recording::Recordings;

/// What holds for all the tests together.
#[derive(Clone, Copy)]
pub struct Terms {
    /// How many tests are checked at once.
    pub jobs: usize,
    /// Whether a violation keeps further tests from starting.
    pub fail_fast: bool,
    /// When the time for all these tests is up.
    pub deadline: Option<Instant>,
    /// Whether a report shows the coverage of all the user's classes.
    pub wants_coverage: bool,
}

impl Terms {
    fn goes_on_after(self, checked: &Checked) -> bool {
        !(self.fail_fast && checked.is_violation())
    }
}

pub struct Results {
    /// In the order of the tests.
    pub outcomes: Vec<Outcome>,
    /// One for each worker, if a report needs them or a test is incomplete.
    pub coverages: Vec<Coverage>,
}

/// Checks each test as `requests` asks. `on_result` sees each result as soon as it is final.
/// `unwritten` takes the first failure to write a trace, which must not cost the user the results.
pub fn check_tests(
    discovery: Discovery<'_>,
    tests: &[Test],
    terms: Terms,
    requests: &Requests<'_>,
    on_result: &mut dyn FnMut(&Outcome) -> Result<(), Error>,
    unwritten: &OnceLock<Error>,
) -> Result<Results, Error> {
    let Discovery { mut suite, setting, launcher, .. } = discovery;
    let classes: BTreeSet<String> = tests.iter().map(|test| test.class().to_owned()).collect();
    let classes = Vec::from_iter(classes);
    let start_up = Budget {
        max_time: Some(TIME_OF_A_START_UP),
        deadline: terms.deadline,
        monitor: Some(&MONITOR),
        ..Budget::default()
    };
    let set_ups = &SetUps::new(match runtime_stubs::may_share_set_ups(suite.launch()) {
        true => suite.shared_set_ups(&classes, start_up),
        false => Default::default(),
    });
    let mut workers = Workers::new(suite, &launcher, classes, terms.jobs);
    let recordings = Recordings::new(&launcher);
    let tester = Tester { setting, requests, unwritten, recordings, set_ups, start_up };
    let mut ledger = Ledger { results: Vec::new(), on_result };

    let shares = terms.deadline.map(|end| Shares::new(end, terms.jobs, tests.len() as u32));
    // A worker keeps one set-up at a time.
    let mut tasks = Vec::from_iter(tests.iter().enumerate());
    tasks.sort_by_key(|(_, test)| set_ups.owners.get(test.class()));
    workers.run(
        tasks,
        &|suite, (position, test), report| {
            let mut may_go_on = true;
            tester.begin(suite, test, shares.as_ref(), &mut |checked| {
                may_go_on &= terms.goes_on_after(&checked);
                report((position, checked));
            })?;
            Ok(may_go_on)
        },
        &mut |(position, checked)| ledger.enter((position, ledger.results.len()), checked),
    )?;
    let mut is_paying = true;
    while let Some(end) = terms.deadline.filter(|&end| Instant::now() < end)
        && is_paying
        && !MONITOR.is_interrupted()
        && ledger.results.iter().all(|(_, checked)| terms.goes_on_after(checked))
    {
        let contenders = ledger.take_contenders();
        let weights = contenders.iter().map(|(.., claim)| claim.weight()).sum();
        let (shares, has_run) = (Shares::new(end, terms.jobs, weights), OnceLock::new());
        // Those that are left when the round is closed keep the result that they have.
        let left = workers.run(
            contenders,
            &|suite, (place, unfinished, claim), report| {
                let checked = match shares.later_slice(claim, unfinished.last_slice) {
                    Some(slice) => {
                        let _ = has_run.set(());
                        tester.resume(suite, *unfinished, slice)?
                    }
                    None => Checked::Unfinished(unfinished),
                };
                let may_go_on = terms.goes_on_after(&checked) && !MONITOR.is_interrupted();
                report((place, checked));
                Ok(may_go_on)
            },
            &mut |(place, checked)| ledger.enter(place, checked),
        )?;
        ledger
            .results
            .extend(left.into_iter().map(|(place, it, _)| (place, Checked::Unfinished(it))));
        is_paying = has_run.get().is_some();
    }

    let outcomes = ledger.close()?;
    let is_needed =
        outcomes.iter().any(|it| it.verdict() == Verdict::Incomplete && it.stats.transitions > 0);
    let coverages = workers.suites().filter_map(|suite| match terms.wants_coverage {
        true => Some(suite.coverage()),
        false => is_needed.then(|| suite.coverage_of_referenced_classes()),
    });
    Ok(Results { coverages: coverages.collect(), outcomes })
}

/// Orders the results: by the position of their test, and then as they first came.
type Place = (usize, usize);

/// The latest result of each test.
struct Ledger<'a> {
    results: Vec<(Place, Checked)>,
    on_result: &'a mut dyn FnMut(&Outcome) -> Result<(), Error>,
}

impl Ledger<'_> {
    fn enter(&mut self, place: Place, checked: Checked) -> Result<(), Error> {
        if let Checked::Final(outcome) = &checked {
            (self.on_result)(outcome)?;
        }
        self.results.push((place, checked));
        Ok(())
    }

    /// Takes out those that have a claim to more time, in the order of the tests.
    fn take_contenders(&mut self) -> Vec<(Place, Box<Unfinished>, Claim)> {
        self.results.sort_by_key(|(place, _)| *place);
        let mut contenders = Vec::new();
        for (place, checked) in std::mem::take(&mut self.results) {
            match checked {
                Checked::Unfinished(it) => match it.claim {
                    Some(claim) => contenders.push((place, it, claim)),
                    None => self.results.push((place, Checked::Unfinished(it))),
                },
                other => self.results.push((place, other)),
            }
        }
        contenders
    }

    fn close(mut self) -> Result<Vec<Outcome>, Error> {
        self.results.sort_by_key(|(place, _)| *place);
        let outcomes = self.results.into_iter().map(|(_, checked)| match checked {
            Checked::Final(outcome) => Ok(*outcome),
            Checked::Unfinished(it) => (self.on_result)(&it.outcome).map(|()| it.outcome),
        });
        outcomes.collect()
    }
}
