//! Runs a plan on a checker, and gathers what the search has found.

use std::mem::ManuallyDrop;

use checker::{CheckOptions, Checker};
use coverage::Coverage;
use explain::{Observations, Violation};
use mc_core::{Budget, Conclusion, Options, Report, search_in_parallel};
use vm::{Failure, Launch};

use crate::host;
use crate::plan::Plan;

pub struct Job {
    pub plan: Plan,
    pub check_options: CheckOptions,
    pub search_options: Options,
    /// Otherwise only an incomplete search collects it, since that reads the whole class path.
    pub wants_coverage: bool,
}

pub struct Explored {
    pub report: Report<Violation>,
    pub observations: Observations,
    pub coverage: Option<Coverage>,
}

impl Job {
    /// Each worker counts what all its tests have run, so coverage belongs to the suite.
    pub fn explore_test(&self, checker: &mut Checker, budget: Budget) -> Explored {
        let report = self.search(checker, Options { budget, ..self.search_options });
        Explored { report, observations: checker.observations(), coverage: None }
    }

    /// [`Job::explore_test`], for a set-up alone.
    pub fn explore_set_up(&self, checker: &mut Checker, budget: Budget) -> Explored {
        let (plan, check_options) = (self.plan.with_long_walks(), self.check_options.clone());
        Self { plan, check_options, ..*self }.explore_test(checker, budget)
    }

    pub fn explore_program(
        &self,
        launch: Launch,
        check_options: CheckOptions,
    ) -> Result<Explored, Failure> {
        host::require_room_to_boot()?;
        let checker = Checker::new(launch, runtime_stubs::library(), check_options)?;
        // Freeing millions of states takes time, and the process is about to end.
        let mut checker = ManuallyDrop::new(checker);
        let options =
            Options { resident_bytes: Some(host::resident_memory), ..self.search_options };
        let report = self.search(&mut checker, options);
        let is_incomplete = matches!(report.conclusion, Conclusion::Incomplete(_));
        let coverage = (self.wants_coverage || is_incomplete).then(|| checker.coverage());
        let observations = checker.observations();
        // The reports and the checks of a repair need the room.
        let needs_room =
            |it: &Violation| self.wants_coverage || !it.reordering.weak_locations.is_empty();
        if report.counterexamples.iter().any(needs_room) {
            drop(ManuallyDrop::into_inner(checker));
        }
        Ok(Explored { report, observations, coverage })
    }

    /// Searches as `auto` does, up to the first violation. See [`Options::resident_bytes`].
    pub fn explore_for_proof(
        &self,
        checker: &mut Checker,
        budget: Budget,
        resident_bytes: Option<fn() -> Option<usize>>,
    ) -> Explored {
        let options = Options { budget, keep_going: false, resident_bytes, ..self.search_options };
        let mut report =
            search_in_parallel(checker, self.plan.portfolio_of_auto(), &options, self.plan.jobs);
        checker.add_untold(&mut report);
        Explored { report, observations: checker.observations(), coverage: None }
    }

    fn search(&self, checker: &mut Checker, options: Options) -> Report<Violation> {
        let mut report =
            search_in_parallel(checker, self.plan.portfolio(), &options, self.plan.jobs);
        checker.add_untold(&mut report);
        checker.shrink_histories(&mut report, &options, self.plan.jobs);
        report
    }
}
