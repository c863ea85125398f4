//! Checks one test on a worker's VM, for as long as its budgets and its slice of time allow.

use std::cell::{Cell, RefCell};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use checker::{CheckOptions, Suite};
use execution::{Semantics, SetUp, TestNote, TestRun};
use mc_core::Budget;
use project::{Setting, Test};
use report::Outcome;
use vm::Failure;

use super::invocations::for_each_invocation;
use super::set_ups::{self, SetUps};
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
    pub set_ups: &'a SetUps,
    /// For what tests share of their set-up.
    pub start_up: Budget,
}

/// One check that is to be made.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    request: &'a Request,
    run: &'a TestRun,
    name: &'a str,
    slice: Option<Duration>,
    /// What earlier attempts have used of the test's own time.
    spent: Duration,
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
            let setting = self.setting_of(&test.name, request.job.check_options.semantics);
            report(Checked::Final(self.conclude(request, &setting, Err(obstacle))?.into()));
            return Ok(());
        }
        // The slice of the latest check, if that can be made again by itself.
        let (last_slice, mut checks) = (Cell::new(None), 0);
        let report = RefCell::new(report);
        let mut check = |run: TestRun, name: &str| {
            let mut check = |slice| {
                let attempt = Attempt { request, run: &run, name, slice, spent: Duration::ZERO };
                let of_set_up = &mut |it: Outcome| report.borrow_mut()(Checked::Final(it.into()));
                self.check_with_set_up(suite, test, attempt, of_set_up)
            };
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
            report.borrow_mut()(match last_slice.get().filter(|_| is_cut_short(&outcome)) {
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
            let attempt = Attempt { request, run: &run, name, slice: Some(rest), spent };
            self.check_with_set_up(suite, &test, attempt, &mut |_| {})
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

    /// Runs the set-up as has been decided for the class, or decides that if it starts a thread.
    /// `of_set_up` gets the set-up's own result, if this is the first test to run it on one schedule.
    fn check_with_set_up(
        &self,
        suite: &mut Suite,
        test: &Test,
        attempt: Attempt<'_>,
        of_set_up: &mut dyn FnMut(Outcome),
    ) -> Result<(Outcome, Vec<TestNote>), Error> {
        let asked = attempt.request.job.check_options.semantics.set_up;
        if asked == SetUp::Explored || !attempt.run.has_method() || test.is_stress_test() {
            return self.check(suite, attempt, Some(SetUp::Explored));
        }
        let (class, decision) = (test.class(), self.set_ups.decision_for(test.class()));
        let owner = self.set_ups.owners.get(class).cloned();
        if decision.get().is_none() && owner.is_none() {
            let checked = self.check(suite, attempt, None)?;
            if !checked.1.contains(&TestNote::SetUpStartsThread) {
                return Ok(checked);
            }
        }
        let mut is_first = false;
        let decided = *decision.get_or_init(|| {
            is_first = true;
            // The start of an application context is always too long.
            let is_light = asked == SetUp::Auto
                && owner.is_none()
                && set_ups::can_be_exhausted(
                    suite,
                    &attempt.request.job,
                    attempt.run,
                    attempt.slice,
                );
            if is_light { SetUp::Explored } else { SetUp::Fixed }
        });
        if is_first && decided == SetUp::Fixed {
            let name = &[self.set_ups.owner_of(class), set_ups::RESULT_SUFFIX].concat();
            of_set_up(self.check(suite, Attempt { name, ..attempt }, Some(SetUp::Alone))?.0);
        }
        if decided == SetUp::Explored && asked == SetUp::Auto {
            return self.check(suite, attempt, Some(decided));
        }
        let run = &match owner {
            Some(owner) => TestRun::Sharing { owner, run: attempt.run.clone().into() },
            None => attempt.run.clone(),
        };
        self.check(suite, Attempt { run, ..attempt }, Some(SetUp::Fixed))
    }

    /// Without a way to run the set-up, it stops with a note if that starts a thread.
    fn check(
        &self,
        suite: &mut Suite,
        Attempt { request, run, name, slice, spent }: Attempt<'_>,
        set_up: Option<SetUp>,
    ) -> Result<(Outcome, Vec<TestNote>), Error> {
        let _span = tracing::info_span!("test", name).entered();
        tracing::info!(?slice, ?set_up, "checking a test");
        let job = &request.job;
        let semantics =
            Semantics { set_up: set_up.unwrap_or_default(), ..job.check_options.semantics };
        let setting = &self.setting_of(name, semantics);
        let asks_about_set_up = set_up.is_none();
        let options =
            CheckOptions { semantics, asks_about_set_up, ..request.check_options(name, setting) };
        if set_up == Some(SetUp::Fixed) {
            let budget =
                Budget { max_memory: job.search_options.budget.max_memory, ..self.start_up };
            let prepare = || suite.prepare(run.clone(), &options, budget);
            if let Err(failure) = crate::progress::of_test(name, budget, prepare) {
                return Ok((self.conclude(request, setting, Err(failure))?, Vec::new()));
            }
        }
        let started = Instant::now();
        let deadline = slice.map(|slice| started + slice);
        let budget = Budget { deadline, spent, ..job.search_options.budget };
        let (explored, notes) = crate::progress::of_test(name, budget, || {
            suite.check(run.clone(), &options, budget, |checker, rest| match set_up {
                Some(SetUp::Alone) => job.explore_set_up(checker, rest),
                _ => job.explore_test(checker, rest),
            })
        });
        let mut outcome = self.conclude(request, setting, explored)?;
        outcome.repair = repair::find(&outcome, job, (budget, started), &mut |options, budget| {
            let search = |checker: &mut _, rest| job.explore_for_proof(checker, rest, None);
            suite.check(run.clone(), &CheckOptions { semantics, ..options }, budget, search).0.ok()
        });
        outcome.seconds = started.elapsed().as_secs_f64();
        Ok((outcome, notes))
    }

    fn setting_of(&self, name: &str, options: Semantics) -> Setting {
        Setting { test: Some(name.to_owned()), options, ..self.setting.clone() }
    }

    fn conclude(
        &self,
        request: &Request,
        setting: &Setting,
        explored: Result<Explored, Failure>,
    ) -> Result<Outcome, Error> {
        let name = setting.test.as_deref().unwrap_or_default();
        let mut outcome = Outcome::new(name, &setting.jdk.version, setting.options);
        if let Err(error) = request.conclude(&mut outcome, setting, explored, &self.recordings)? {
            let _ = self.unwritten.set(error);
        }
        Ok(outcome)
    }
}

/// Whether only the end of its slice has kept it from a verdict.
fn is_cut_short(outcome: &Outcome) -> bool {
    outcome.violations.is_empty() && outcome.reason() == Some(Budget::OUT_OF_SHARED_TIME)
}
