//! What a check offers to the searches that can use more than [`mc_core::Model`].

use execution::Refinement;
use explain::Violation;
use mc_core::{
    Actor, Expansion, Forget, Guided, Halt, Liveness, Ltl, LtlCounterexample, Meter, Metered,
    Prune, Request, StateId, Step, Window,
};

use super::Checker;
use crate::pass::{Fault, Pass};
use crate::sampler::Sampler;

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

    fn show_attempts(&mut self) {
        let pass = self.pass();
        pass.execution.rules.assumptions.refine(Refinement::Starvation);
        pass.exchange_refinements();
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
            + self.samplers().map(Sampler::work).sum::<u64>()
            + self.pass.as_ref().map_or(0, Pass::work)
    }

    fn set_meter(&mut self, meter: Meter) {
        self.prefix.as_mut().expect("a fork starts no search").rules.budget.meter = Some(meter);
    }
}
