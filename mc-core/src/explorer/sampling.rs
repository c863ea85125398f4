//! What a strategy that samples does to a model, and how that counts.

use super::{Explorer, Stop, stop_for};
use crate::model::{Model, Sample, SampleEnd, Sampled, Scheduler};

impl<M: Model> Explorer<'_, M> {
    /// A search for cycles needs the states of every execution.
    pub(crate) fn can_sample(&mut self) -> bool {
        !self.cycles.are_sought() && self.model.as_sample().is_some()
    }

    pub(crate) fn begin_execution(&mut self, seed: u64) {
        self.sampler().begin_execution(seed);
    }

    /// For an execution that has made `steps` so far. Its counterexample is taken out.
    pub(crate) fn run_execution(
        &mut self,
        scheduler: &mut dyn Scheduler,
        steps: u64,
        limit: u64,
    ) -> Result<Sampled<M::Counterexample>, Stop> {
        let budget = self.options.budget;
        // Beside a proof, the budget of states is left to those that store them.
        let max_states = budget.max_states.filter(|_| self.is_leader);
        let states_left = max_states.map_or(u64::MAX, |it| it.saturating_sub(self.stats.states));
        let limit = limit
            .min(budget.max_depth.map_or(u64::MAX, u64::from))
            .min(steps.saturating_add(states_left));
        let mut sampled = self.sampler().run_execution(scheduler, limit)?;
        let new_steps = sampled.steps - steps;
        self.stats.transitions += new_steps;
        self.stats.depth = self.stats.depth.max(sampled.steps.try_into().unwrap_or(u32::MAX));
        self.stats.executions += u64::from(sampled.end == Some(SampleEnd::Whole));
        self.stats.states += if self.is_leader { new_steps } else { 0 };
        if let Some(counterexample) = sampled.counterexample.take() {
            self.record(counterexample)?;
        }
        if self.is_leader {
            let all = self.shared.count_states(&budget, new_steps);
            stop_for(budget.check_states(all + 1))?;
        }
        Ok(sampled)
    }

    fn sampler(&mut self) -> &mut dyn Sample<M::Counterexample> {
        self.model.as_sample().expect("the strategy has asked whether it can sample")
    }
}
