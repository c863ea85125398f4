//! One boot of the JDK for many checks or replays of a program.

use std::sync::Arc;

use execution::{Execution, Purpose, Semantics};
use explain::inspect::{self, Recording, Room};
use explain::{Replayed, replay_booted};
use mc_core::{Meter, Phase};
use trace::Schedule;
use vm::{AddressMark, Failure, Launch};

use crate::checker::Checker;
use crate::options::CheckOptions;

/// An execution that is about to call `main`.
pub struct Booted {
    execution: Execution,
    library: &'static explain::Library,
    /// The addresses beyond this are those of the latest copy.
    addresses: AddressMark,
}

impl Booted {
    pub fn new(launch: Launch, library: &'static explain::Library) -> Result<Self, Failure> {
        let purpose = Purpose::Check { keeps_output: false };
        let mut execution =
            Execution::boot(launch, &library.execution, Semantics::default(), purpose)?;
        execution.context().collect_garbage();
        Ok(Self { addresses: execution.vm.program.mark_addresses(), execution, library })
    }

    pub fn check<T>(
        &mut self,
        argument: &str,
        options: CheckOptions,
        search: impl FnOnce(&mut Checker) -> T,
    ) -> Result<T, Failure> {
        let execution = self.copy_for(argument, options.semantics, options.purpose());
        Ok(search(&mut Checker::of(execution, &self.library.vocabulary, options, Arc::default())?))
    }

    /// A check of the program with its own arguments. The last one must have been dropped.
    pub fn checker(&mut self, options: CheckOptions) -> Result<Checker, Failure> {
        let execution = self.copy(options.semantics, options.purpose());
        Checker::of(execution, &self.library.vocabulary, options, Arc::default())
    }

    pub fn replay(
        &mut self,
        argument: &str,
        semantics: Semantics,
        schedule: &Schedule,
    ) -> Result<Replayed, Failure> {
        let mut execution =
            self.copy_for(argument, semantics, Purpose::Check { keeps_output: false });
        replay_booted(&mut execution, self.library, schedule)
    }

    /// See [`inspect::record`]. With a meter, its budgets can stop the replay.
    pub fn record(
        &mut self,
        semantics: Semantics,
        schedule: &Schedule,
        room: Room,
        meter: Option<&Meter>,
    ) -> Result<(Recording, Result<Replayed, Failure>), Failure> {
        let library = self.library;
        let mut booted = || {
            let mut copy = self.copy(semantics, Purpose::Check { keeps_output: false });
            let budget = &mut copy.rules.budget;
            (budget.meter, budget.phase, budget.is_enforced) =
                (meter.cloned(), Phase::Reporting, true);
            copy
        };
        inspect::record(&mut booted, library, schedule, room)
    }

    fn copy_for(&mut self, argument: &str, semantics: Semantics, purpose: Purpose) -> Execution {
        let mut copy = self.copy(semantics, purpose);
        copy.vm.replace_arguments(&[argument.to_owned()]);
        copy
    }

    fn copy(&mut self, semantics: Semantics, purpose: Purpose) -> Execution {
        let mut copy = self.execution.sole_copy(self.addresses, purpose);
        copy.rules.semantics = semantics;
        copy
    }
}
