//! Puts the state that an execution is in into the user's terms.

mod conclusion;
mod races;
mod waits;
mod warnings;

use std::time::Instant;

use execution::{EventLog, Execution};
use mc_core::Phase;
use state::Store;
use trace::{Followed, Schedule, follow};
use vm::{Failure, Observer, Ref};
pub use warnings::Suspect;

use crate::findings::Replayed;
use crate::naming::{Names, Setting};
use crate::narration::{Attention, Narration, Narrator};
use crate::vocabulary::Vocabulary;

/// It gives each object one name for as long as it lives.
pub struct Explainer<'a> {
    execution: &'a mut Execution,
    vocabulary: &'static Vocabulary,
    /// They are settled when the first is needed.
    names: Option<Names>,
    /// Stands in for the narration of an execution that has none attached.
    silence: Narration,
}

impl<'a> Explainer<'a> {
    pub fn new(execution: &'a mut Execution, vocabulary: &'static Vocabulary) -> Self {
        Self { execution, vocabulary, names: None, silence: Narration::default() }
    }

    /// Replays a schedule from the first state, and explains what is wrong at its end. This
    /// replaces the execution's assumptions.
    ///
    /// A long execution is replayed twice, so that only the parts that matter are taken down. If
    /// there is no time for that, the explanation is shorter.
    pub fn replay(&mut self, store: &mut Store, schedule: Schedule) -> Result<Replayed, Failure> {
        let first = store.save(&self.execution.vm);
        // Another observer of each op is to hear of one replay, and has slowed it down already.
        let attention = match self.execution.rules.observers.follows_ops() {
            true => Attention::to_all(),
            false => Attention::to_a_short_execution(),
        };
        let began = Instant::now();
        let (mut replayed, narration) = self.narrate(store, &schedule, attention);
        let meter = self.execution.rules.budget.meter.as_ref();
        let has_time = meter.is_none_or(|it| it.has_time_for(began.elapsed(), Phase::Explaining));
        if narration.has_skipped() && has_time && matches!(replayed, Ok(Replayed::Violation(_))) {
            let attention = narration.attention.to_what_matters();
            drop((replayed, narration));
            store.restore(&mut self.execution.vm, first);
            replayed = self.narrate(store, &schedule, attention).0;
        } else if self.execution.rules.observers.follows_ops() {
            // That observer may want names too.
            self.silence = narration;
        }
        if let Ok(Replayed::Violation(violation)) = &mut replayed {
            violation.schedule = schedule.with_landmarks(self.execution.vm.program);
        }
        replayed
    }

    fn narrate(
        &mut self,
        store: &mut Store,
        schedule: &Schedule,
        attention: Attention,
    ) -> (Result<Replayed, Failure>, Narration) {
        self.names = None;
        self.execution.rules.observers.attach(Narration::new(attention, schedule));
        let replayed = follow(self.execution, store, schedule).map(|followed| match followed {
            Followed::Arrived(finding) => {
                self.conclude(finding, schedule).map_or(Replayed::Passed, Replayed::Violation)
            }
            Followed::Passed => Replayed::Passed,
            Followed::Diverged(divergence) => Replayed::Diverged(divergence),
        });
        self.execution.rules.observers.detach::<EventLog>();
        self.execution.rules.steering = None;
        (replayed, self.execution.rules.observers.detach().expect("it was attached"))
    }

    pub(crate) fn execution(&mut self) -> &mut Execution {
        self.execution
    }

    pub(crate) fn narrator(&mut self) -> Narrator<'_> {
        let Execution { vm, rules } = &*self.execution;
        let narration = rules.observers.get().unwrap_or(&self.silence);
        let names = self.names.get_or_insert_with(|| {
            let setting = Setting { vocabulary: self.vocabulary, test: rules.test.clone() };
            Names::new(vm, setting, narration.sightings.clone())
        });
        Narrator::new(vm, names, narration)
    }

    fn name(&mut self, object: Ref) -> String {
        self.narrator().object(object)
    }
}
