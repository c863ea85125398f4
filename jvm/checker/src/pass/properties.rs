//! What a pass does about properties and dropped executions.

use execution::{Statement, Valuation};
use explain::Limit;
use mc_core::{Expansion, Halt, StateId};

use super::expansion::Fault;
use super::{Pass, halt_at, halt_of};

/// How many states are searched for an endless execution, once all that end have been dropped.
const MAX_STATES_FOR_A_CYCLE: usize = 200_000;

impl Pass {
    /// Evaluates the predicates in the state that the VM has just been restored to.
    #[cold]
    pub(in crate::pass) fn check_properties(
        &mut self,
        state: StateId,
        out: &mut Expansion<Fault>,
    ) -> Result<(), Halt> {
        let valuation = self.execution.evaluate_predicates();
        self.restore(state);
        let valuation = valuation.map_err(halt_of)?;
        out.formulas.extend(valuation.formulas());
        let Valuation { broken, goals, vetoed, .. } = valuation;
        self.vetoed = vetoed;
        for (statement, _) in broken {
            let name = self.execution.vm.text(statement.text);
            if self.findings.is_new(format!("invariant {name}"), Vec::new()) {
                out.faults.push(Fault::Invariant(name));
            }
        }
        for (statement, truth) in goals {
            let reachable = &mut self.findings.observations.reachable;
            *reachable.entry(self.execution.vm.text(statement.text)).or_default() |= truth;
        }
        Ok(())
    }

    /// The text of one of the formulas that are in force in a state.
    pub(in crate::pass) fn formula_in(&mut self, state: StateId, formula: usize) -> String {
        self.restore(state);
        let mut formulas =
            Statement::all(&self.execution.vm).into_iter().filter(|it| it.kind.is_none());
        self.execution.vm.text(formulas.nth(formula).expect("the search has seen it there").text)
    }

    /// For the end of a pass. A proof over no execution at all would be no proof.
    pub fn check_something_is_left(&mut self) -> Result<(), Halt> {
        let findings = &self.findings;
        let is_anything_left = !findings.has_dropped
            || findings.has_ended
            || !findings.faults.is_empty()
            || mc_core::meets_fair_cycle(self.initial, MAX_STATES_FOR_A_CYCLE, |state| {
                self.expand_again(state)
            });
        if is_anything_left { Ok(()) } else { Err(halt_at(Limit::AllDropped)) }
    }
}
