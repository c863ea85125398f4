//! What a pass does about properties and dropped executions.

use mc_core::{Expansion, Halt, StateId};

use super::looking::Sight;
use crate::check::expansion::Fault;
use crate::check::pass::Pass;
use crate::trap::Stop;

/// How many states are searched for an endless execution, once all that end have been dropped.
const MAX_STATES_FOR_A_CYCLE: usize = 200_000;

impl Pass {
    /// Evaluates the predicates in the state that the VM has just been restored to.
    #[cold]
    pub(in crate::check) fn check_properties(
        &mut self,
        state: StateId,
        out: &mut Expansion<Fault>,
    ) -> Result<(), Halt> {
        let sight = self.vm.look();
        self.store.restore(&mut self.vm, state);
        let Sight { broken, goals, formulas } = sight.map_err(|stop| match stop {
            Stop::Revoked => Halt::Restart,
            other => other.into_failure().into(),
        })?;
        for (statement, _) in broken {
            let name = self.vm.text(statement.text);
            if self.findings.is_new(format!("invariant {name}"), Vec::new()) {
                out.faults.push(Fault::Invariant(name));
            }
        }
        for (statement, truth) in goals {
            let reachable = &mut self.findings.observations.reachable;
            *reachable.entry(self.vm.text(statement.text)).or_default() |= truth;
        }
        out.formulas.extend(formulas.into_iter().map(|(.., watch)| watch));
        Ok(())
    }

    /// The text of one of the formulas that are in force in a state.
    pub(in crate::check) fn formula_in(&mut self, state: StateId, watch: usize) -> String {
        self.store.restore(&mut self.vm, state);
        let mut formulas = self.vm.statements().into_iter().filter(|it| it.kind.is_none());
        self.vm.text(formulas.nth(watch).expect("the search has seen it there").text)
    }

    /// For the end of a pass. A proof over no execution at all would be no proof.
    pub(in crate::check) fn check_something_is_left(&mut self) -> Result<(), Halt> {
        let findings = &self.findings;
        let is_anything_left = !findings.has_dropped
            || findings.has_ended
            || !findings.faults.is_empty()
            || mc_core::meets_fair_cycle(self.initial, MAX_STATES_FOR_A_CYCLE, |state| {
                self.expand_again(state)
            });
        match is_anything_left {
            true => Ok(()),
            false => Err(Halt::Incomplete(
                "a false assumption (Verify.assume) dropped every execution that the search \
                 followed to its end"
                    .to_owned(),
            )),
        }
    }
}
