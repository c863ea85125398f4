//! Checks one test on a worker's VM, for as long as its budgets and its slice of time allow.

use std::cell::Cell;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use checker::Suite;
use execution::{TestNote, TestRun};
use mc_core::Budget;
use project::{Setting, Test};
use report::Outcome;
use vm::Failure;

use super::invocations::for_each_invocation;
use super::shares::{Claim, Shares};
use crate::error::Error;
use crate::job::Explored;
use crate::recording::Recordings;
use crate::repair;
use crate::request::Request;

/// Says what is asked of a test. Each attempt, counted from 0, has a seed of its own.
pub type Requests<'a> = dyn Fn(&Test, u64) -> Result<Request, Error> + Sync + 'a;

pub struct Tester<'a> {
    pub setting: &'a Setting,
    pub requests: &'a Requests<'a>,
    /// Takes the first failure to write a trace.
    pub unwritten: &'a OnceLock<Error>,
    pub recordings: Recordings<'a>,
}

pub enum Checked {
    Final(Box<Outcome>),
    Unfinished(Box<Unfinished>),
}

/// A test, or one invocation, that has found nothing by the end of its slice.
pub struct Unfinished {
    /// For all its attempts together.
    pub outcome: Outcome,
    pub claim: Option<Claim>,
    pub last_slice: Duration,
    test: Test,
    attempts: u64,
}

impl Checked {
    pub fn is_violation(&self) -> bool {
        matches!(self, Self::Final(outcome) if !outcome.violations.is_empty())
    }
}

impl Tester<'_> {
    /// Checks a test, or each of its invocations, for the first time.
    pub fn begin(
        &self,
        suite: &mut Suite,
        test: &Test,
        shares: Option<&Shares>,
        report: &mut dyn FnMut(Checked),
    ) -> Result<(), Error> {
        let request = &(self.requests)(test, 0)?;
        shares.inspect(|shares| shares.begin_test());
        if let Some(obstacle) = test.obstacle.clone() {
            // One result stands for the whole class, and the other classes go on.
            let obstacle = match obstacle {
                Failure::BadInput(reason) => Failure::Unsupported(reason),
                other => other,
            };
            report(Checked::Final(self.conclude(request, &test.name, Err(obstacle))?.into()));
            return Ok(());
        }
        // The slice of the latest check, if that can be made again by itself.
        let (last_slice, mut checks) = (Cell::new(None), 0);
        let mut check = |run: TestRun, name: &str| {
            let mut check =
                |slice| self.check(suite, request, run.clone(), name, slice, Duration::ZERO);
            let Some(shares) = shares else { return check(None) };
            let slice = shares.first_slice(checks);
            checks += 1;
            // Until JUnit has come to an invocation, nobody knows whether there are more.
            let is_unknown = |(outcome, notes): &(Outcome, Vec<TestNote>)| {
                test.has_invocations()
                    && is_cut_short(outcome)
                    && !notes.contains(&TestNote::Reached)
            };
            let mut checked = check(Some(slice))?;
            if is_unknown(&checked) && shares.first_share(checks) > slice {
                checked = check(Some(shares.first_share(checks)))?;
            }
            last_slice.set(Some(slice).filter(|_| !is_unknown(&checked)));
            Ok(checked)
        };
        for_each_invocation(test, &mut check, &mut |outcome| {
            report(match last_slice.get().filter(|_| is_cut_short(&outcome)) {
                Some(last_slice) => {
                    let test = test.narrowed_to(&outcome.target);
                    let claim = Claim::of(&outcome, false, false);
                    Checked::Unfinished(
                        Unfinished { outcome, claim, last_slice, test, attempts: 1 }.into(),
                    )
                }
                None => Checked::Final(outcome.into()),
            });
        })
    }

    /// Makes another attempt.
    pub fn resume(
        &self,
        suite: &mut Suite,
        Unfinished { outcome: earlier, test, attempts, .. }: Unfinished,
        slice: Duration,
    ) -> Result<Checked, Error> {
        let request = &(self.requests)(&test, attempts)?;
        let (end, reached) = (Instant::now() + slice, suite.reached_ops());
        let spent = Duration::from_secs_f64(earlier.seconds);
        let mut outcomes = Vec::new();
        let mut check = |run, name: &str| {
            let rest = end.saturating_duration_since(Instant::now());
            self.check(suite, request, run, name, Some(rest), spent)
        };
        for_each_invocation(&test, &mut check, &mut |outcome| outcomes.push(outcome))?;
        let Some(mut outcome) = outcomes.pop() else { return Ok(Checked::Final(earlier.into())) };
        let claim =
            Claim::of(&outcome, !earlier.has_finished_nothing(), suite.reached_ops() > reached);
        // One that was stopped on the way to its invocation bears the name of what holds that.
        outcome.target.clone_from(&earlier.target);
        outcome.add_earlier_attempt(earlier);
        Ok(match is_cut_short(&outcome) {
            true => {
                let attempts = attempts + 1;
                Checked::Unfinished(
                    Unfinished { outcome, claim, last_slice: slice, test, attempts }.into(),
                )
            }
            false => Checked::Final(outcome.into()),
        })
    }

    /// `spent` is what earlier attempts have used of the test's own time.
    fn check(
        &self,
        suite: &mut Suite,
        request: &Request,
        run: TestRun,
        name: &str,
        slice: Option<Duration>,
        spent: Duration,
    ) -> Result<(Outcome, Vec<TestNote>), Error> {
        let _span = tracing::info_span!("test", name).entered();
        tracing::info!(?slice, "checking a test");
        let (started, job) = (Instant::now(), &request.job);
        let deadline = slice.map(|slice| started + slice);
        let budget = Budget { deadline, spent, ..job.search_options.budget };
        let options = request.check_options(name, &self.setting_of(request, name));
        let (explored, notes) = crate::progress::of_test(name, budget, || {
            suite.check(run.clone(), &options, budget, |checker, rest| {
                job.explore_test(checker, rest)
            })
        });
        let mut outcome = self.conclude(request, name, explored)?;
        outcome.repair = repair::find(&outcome, job, (budget, started), &mut |options, budget| {
            let search = |checker: &mut _, rest| job.explore_repair(checker, rest, None);
            suite.check(run.clone(), &options, budget, search).0.ok()
        });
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

/// Whether only the end of its slice has kept it from a verdict.
fn is_cut_short(outcome: &Outcome) -> bool {
    outcome.violations.is_empty() && outcome.reason() == Some(Budget::OUT_OF_SHARED_TIME)
}
