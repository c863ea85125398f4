//! Which data races a proof shows to do no harm.

use std::collections::BTreeSet;

use execution::Perturbation;
use explain::Race;

use crate::outcome::Outcome;

/// Keeps each test of a suite from calling a race harmless that another has not shown to be so.
pub fn compare_races(outcomes: &mut [Outcome]) {
    let mut doubted = BTreeSet::new();
    for outcome in outcomes.iter().filter(|it| !it.covers_stale_reads()) {
        doubted.extend(outcome.races().into_iter().map(|race| race.location.clone()));
        let accepted = outcome.accepted.violations.iter().map(|it| &it.0);
        for found in outcome.violations.iter().chain(accepted) {
            let reordering = &found.violation.reordering;
            doubted.extend(reordering.stale_reads.iter().map(|it| it.location.clone()));
            doubted.extend(reordering.weak_locations.iter().map(|it| it.name.clone()));
        }
    }
    for outcome in outcomes {
        let own = outcome.races().into_iter().map(|race| &race.location);
        outcome.doubted_races = own.filter(|it| doubted.contains(*it)).cloned().collect();
    }
}

impl Outcome {
    pub(crate) fn is_harmless(&self, race: &Race) -> bool {
        self.covers_stale_reads() && !self.doubted_races.contains(&race.location)
    }

    /// Those that `heddle.toml` does not accept.
    pub(crate) fn harmless_races(&self) -> Vec<&Race> {
        self.races_as_warnings().into_iter().filter(|race| self.is_harmless(race)).collect()
    }

    fn covers_stale_reads(&self) -> bool {
        self.is_proof()
            && !self.observations.relies_on_sequential_consistency
            && self.observations.covered.is_some_and(|it| it.contains(Perturbation::Reordering))
    }
}
