//! Puts the state that an execution is in into the user's terms.

mod conclusion;
mod races;
mod waits;
mod warnings;

use execution::{EventLog, Execution};
use state::Store;
use trace::{Followed, Schedule, follow};
use vm::{Failure, Ref};
pub use warnings::Suspect;

use crate::findings::Replayed;
use crate::naming::{Names, Setting};
use crate::narration::{Narration, Narrator};
use crate::vocabulary::Vocabulary;

/// It gives each object one name for as long as it lives.
pub struct Explainer<'a> {
    execution: &'a mut Execution,
    vocabulary: &'static Vocabulary,
    /// They are settled when the first is needed.
    names: Option<Names>,
    /// Stands in for the narration of an execution that has none.
    silence: Narration,
}

impl<'a> Explainer<'a> {
    pub fn new(execution: &'a mut Execution, vocabulary: &'static Vocabulary) -> Self {
        Self { execution, vocabulary, names: None, silence: Narration::default() }
    }

    /// Replays a schedule from the first state, and explains what is wrong at its end. This
    /// replaces the execution's assumptions.
    pub fn replay(mut self, store: &mut Store, schedule: &Schedule) -> Result<Replayed, Failure> {
        self.execution.rules.observers.attach(Narration::default());
        let replayed = follow(self.execution, store, schedule).map(|followed| match followed {
            Followed::Arrived(finding) => {
                self.conclude(finding, schedule).map_or(Replayed::Passed, Replayed::Violation)
            }
            Followed::Passed => Replayed::Passed,
            Followed::Diverged(divergence) => Replayed::Diverged(divergence),
        });
        self.execution.rules.observers.detach::<Narration>();
        self.execution.rules.observers.detach::<EventLog>();
        self.execution.rules.steering = None;
        replayed
    }

    fn narrator(&mut self) -> Narrator<'_> {
        let Execution { vm, rules } = &*self.execution;
        let narration = rules.observers.get().unwrap_or(&self.silence);
        let names = self.names.get_or_insert_with(|| {
            let setting = Setting { vocabulary: self.vocabulary, test: rules.test.clone() };
            Names::new(vm, setting, narration.sightings.clone())
        });
        Narrator { vm, names, narration, cited: Vec::new() }
    }

    fn name(&mut self, object: Ref) -> String {
        self.narrator().object(object)
    }
}
