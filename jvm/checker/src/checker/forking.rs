//! Makes further workers for a pass, and takes back what they have found.
//!
//! No pass changes its rules, so all forks give a state the same successors.

use mc_core::Fork;

use super::Checker;
use crate::pass::Pass;
use crate::sampler::longer;

impl Fork for Checker {
    fn fork(&mut self) -> Self {
        let pass = self.pass.as_mut().expect("the search has started").fork();
        Self {
            options: self.options.clone(),
            vocabulary: self.vocabulary,
            prefix: None,
            earlier_prefix: None,
            preloaded: Vec::new(),
            not_preloadable: self.not_preloadable.clone(),
            forked_at: Some(pass.instructions()),
            pass: Some(pass),
            sampler: None,
            variants: Default::default(),
            sampled_work: 0,
            rounds: self.rounds.clone(),
            earlier_shape: None,
            earlier_instructions: 0,
            earlier_work: 0,
            guidance: self.guidance.fork(),
            suspicions: self.suspicions.clone(),
        }
    }

    fn absorb(&mut self, mut fork: Self) {
        fork.drop_sampler();
        self.earlier_instructions += fork.earlier_instructions;
        self.earlier_work += fork.earlier_work;
        self.earlier_shape = longer(self.earlier_shape.take(), fork.earlier_shape);
        let (Some(pass), Some(other), Some(forked_at)) =
            (&mut self.pass, fork.pass, fork.forked_at)
        else {
            unreachable!("a fork is of a pass");
        };
        pass.execution.vm.running.instructions += other.instructions() - forked_at;
        pass.absorb(other);
        self.suspicions.absorb(fork.suspicions);
    }

    fn fork_bytes(&self) -> usize {
        self.pass.as_ref().map_or(0, Pass::own_memory)
    }
}
