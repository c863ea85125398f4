//! What a check offers to the searches that can use more than [`mc_core::Model`].

use explain::Violation;
use mc_core::{
    Actor, Expansion, Forget, Guided, Halt, Liveness, Ltl, LtlCounterexample, Meter, Metered,
    Prune, Request, Sample, Sampled, Scheduler, StateId, Step, Window,
};

use super::Checker;
use crate::pass::{Fault, Pass};
use crate::sampler::{Lag, Sampler};

impl Prune for Checker {
    fn reopen(&mut self, states: &mut Vec<StateId>) {
        self.pass().pruning.pruner.reopen(states);
    }

    fn realize(&mut self, path: Vec<StateId>) -> Vec<StateId> {
        self.pass().realize(&path)
    }
}

impl Guided for Checker {
    fn watch(&mut self, seed: u64) -> Result<Vec<Window>, Halt> {
        self.watch_briefly(seed)?;
        Ok(self.suspicions.windows())
    }
}

impl Liveness<Violation> for Checker {
    fn explain_cycle(&mut self, stem: &[StateId], cycle: &[usize]) -> Violation {
        self.pass().explain_cycle(stem, cycle)
    }
}

impl Ltl<Violation> for Checker {
    fn explain_ltl(&mut self, counterexample: LtlCounterexample) -> Violation {
        self.pass().explain_ltl(counterexample)
    }
}

impl Step<Fault> for Checker {
    fn actors(&mut self, state: StateId, actors: &mut Vec<Actor>) {
        let pass = self.pass();
        pass.restore(state);
        actors.extend(pass.execution.living_threads().map(|number| number as Actor));
    }

    fn step(
        &mut self,
        state: StateId,
        actor: Actor,
        expansion: &mut Expansion<Fault>,
    ) -> Result<bool, Halt> {
        self.follow(Request::default());
        let pass = self.pass.as_mut().expect("the search has started");
        let is_known = pass
            .within_budget(|pass| pass.step(state, actor.into(), expansion, &mut self.guidance))?;
        if !is_known {
            expansion.clear();
        }
        self.heed_refinements().map(|()| is_known)
    }
}

impl Sample<Violation> for Checker {
    fn begin_execution(&mut self, seed: u64) {
        if self.sampler.as_ref().is_some_and(|it| it.lag == Lag::Base) {
            self.drop_sampler();
        }
        let pass = self.pass.as_mut().expect("the search has started");
        self.sampler
            .get_or_insert_with(|| Box::new(Sampler::new(pass, &self.options)))
            .begin(pass, seed);
    }

    fn run_execution(
        &mut self,
        scheduler: &mut dyn Scheduler,
        max_steps: u64,
    ) -> Result<Sampled<Violation>, Halt> {
        let (Some(sampler), Some(pass)) = (&mut self.sampler, &mut self.pass) else {
            unreachable!("an execution has begun")
        };
        sampler.go_on(pass, scheduler, max_steps)
    }
}

impl Forget for Checker {
    fn forget(&mut self) -> StateId {
        self.guidance.forget_states();
        self.pass().forget();
        self.pass().initial
    }

    fn fingerprint(&mut self, state: StateId) -> u64 {
        let Pass { execution, store, .. } = self.pass();
        store.fingerprint(&mut execution.vm, state)
    }
}

impl Metered for Checker {
    fn work(&self) -> u64 {
        let instructions = self.earlier_instructions + self.execution().vm.running.instructions;
        instructions
            + self.earlier_work
            + self.sampler.as_ref().map_or(0, |it| it.work())
            + self.pass.as_ref().map_or(0, Pass::work)
    }

    fn set_meter(&mut self, meter: Meter) {
        self.prefix.as_mut().expect("a fork starts no search").rules.budget.meter = Some(meter);
    }
}
