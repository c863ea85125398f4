//! Makes further workers for a pass, and takes back what they have found.
//!
//! A fork has a copy of the VM, and shares the program and the store. No pass changes its rules, so
//! all forks give a state the same successors.

use mc_core::Fork;

use super::bulletin::Bulletin;
use super::checker::Checker;
use super::pass::Pass;
use crate::Vm;

impl Fork for Checker {
    fn fork(&mut self) -> Self {
        let pass = self.pass.as_mut().expect("the search has started").fork();
        Self {
            options: self.options.clone(),
            prefix: None,
            preloaded: Vec::new(),
            not_preloadable: self.not_preloadable.clone(),
            forked_at: Some(pass.vm.instructions),
            pass: Some(pass),
            earlier_instructions: 0,
            earlier_work: 0,
            guidance: self.guidance.fork(),
            suspicions: self.suspicions.clone(),
        }
    }

    fn absorb(&mut self, fork: Self) {
        let (Some(pass), Some(other), Some(forked_at)) =
            (&mut self.pass, fork.pass, fork.forked_at)
        else {
            unreachable!("a fork is of a pass");
        };
        pass.vm.instructions += other.vm.instructions - forked_at;
        pass.absorb(other);
        self.suspicions.absorb(fork.suspicions);
    }

    fn fork_bytes(&self) -> usize {
        self.pass.as_ref().map_or(0, Pass::own_memory)
    }
}

impl Pass {
    fn fork(&mut self) -> Self {
        let bulletin = self.bulletin.get_or_insert_with(Bulletin::default).clone();
        let mut store = self.store.clone();
        store.work = 0;
        Self {
            vm: self.vm.clone(),
            store,
            preloaded: self.preloaded.clone(),
            findings: self.findings.fork(),
            time: self.time.fork(),
            pruning: self.pruning.fork(),
            paths: self.paths.clone(),
            moves: Vec::new(),
            last_move: None,
            moves_made: 0,
            bulletin: Some(bulletin),
            ..*self
        }
    }

    fn absorb(&mut self, other: Self) {
        self.bulletin = None;
        self.moves_made += other.moves_made;
        self.store.work += other.store.work;
        self.findings.absorb(other.findings);
        self.time.absorb(&other.time);
        self.pruning.pruner.absorb(other.pruning.pruner);
        self.vm.absorb(other.vm);
    }
}

impl Vm {
    /// Takes over what a copy has gathered beside its state.
    fn absorb(&mut self, other: Self) {
        other.knowledge.lessons.into_iter().for_each(|lesson| self.knowledge.learn(lesson));
        self.knowledge.interned.extend(other.knowledge.interned);
        self.assumptions.extend(other.assumptions);
        self.has_relaxed_access |= other.has_relaxed_access;
        other.swallowed.into_iter().for_each(|report| self.note_swallowed(report));
    }
}
