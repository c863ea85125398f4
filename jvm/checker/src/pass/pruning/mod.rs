//! Leaves out the moves of a state that the proof does not need.
//!
//! `mc_core::pruning` chooses persistent sets and sleep sets from the footprint of each transition.
//! `symmetry` merges the states that differ only in which of several symmetric threads is where.

mod lookahead;
mod place;
mod subsumption;
mod symmetry;
mod waits;

use execution::Assumptions;
use lookahead::Lookahead;
use mc_core::pruning::{
    Access, ActorSet, Enabledness, Ended, PendingExpansion, PersistentSet, Pruner,
};
use mc_core::{Expansion, Halt, StateId};
use subsumption::Subsumption;
use symmetry::Symmetry;

use super::Pass;
use super::expansion::Fault;
use crate::guide::Guidance;
use crate::options::Reductions;

/// One worker's part in the pruning of a pass.
#[derive(Default)]
pub(crate) struct Pruning {
    pub pruner: Pruner,
    reductions: Reductions,
    /// A state is being expanded with pruning, so that moves are logged.
    pub is_looking_ahead: bool,
    lookahead: Lookahead,
    symmetry: Symmetry,
    subsumption: Subsumption,
    /// A buffer.
    accesses: Vec<(Access, Ended)>,
}

impl Pruning {
    pub fn new(mut reductions: Reductions, assumptions: &Assumptions) -> Self {
        // A predicate may tell symmetric threads apart in any state, and a formula needs every edge.
        reductions.symmetry &= !assumptions.has_predicates;
        reductions.persistent_sets &= !assumptions.has_formulas;
        reductions.subsumption &= !assumptions.has_predicates;
        reductions.sleep_sets &= !assumptions.has_formulas;
        Self { reductions, ..Self::default() }
    }

    /// For another worker in the same pass.
    pub fn fork(&self) -> Self {
        Self {
            pruner: self.pruner.fork(),
            symmetry: self.symmetry.fork(),
            subsumption: self.subsumption.fork(),
            reductions: self.reductions,
            ..Self::default()
        }
    }

    pub fn is_wanted(&self) -> bool {
        let Reductions { sleep_sets, persistent_sets, symmetry, subsumption, .. } = self.reductions;
        sleep_sets || persistent_sets || symmetry || subsumption
    }

    pub fn own_memory(&self) -> usize {
        self.pruner.own_memory() + self.subsumption.memory()
    }
}

impl Pass {
    /// Like [`Pass::expand_for`], with only the successors that a proof needs.
    pub fn expand_pruned(
        &mut self,
        state: StateId,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<(), Halt> {
        self.begin_expansion(state, out)?;
        let mut pending = self.pruning.pruner.begin_expansion(state);
        // A thread on its own makes longer transitions than those that put it to sleep. The states
        // on its cycle would never be stored, and a livelock is looked for among those.
        if pending.asleep != 0
            && (self.execution.living_threads().nth(1).is_none()
                || self.soloist_of(state).thread.is_some())
        {
            pending.asleep = 0;
        }
        self.pruning.is_looking_ahead = true;
        let expanded = match self.load_symmetry() {
            true => self.expand_canonical(state, pending, out, guidance),
            false => self.expand_plain(state, pending, out, guidance),
        };
        self.pruning.is_looking_ahead = false;
        self.unload_symmetry();
        expanded
    }

    fn expand_plain(
        &mut self,
        state: StateId,
        pending: PendingExpansion,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<(), Halt> {
        let newcomers = if pending.is_in_full || pending.done != 0 { 0 } else { self.newcomers() };
        let set = self.choose_moves(state, pending, out, guidance)?;
        if set.is_some_and(|it| it.movers & newcomers != 0)
            && self.try_to_canonicalize(state, out, guidance)?
        {
            return Ok(());
        }
        if !set.is_some_and(|set| self.postpone(state, set, out)) {
            self.keep_all(pending.asleep, out);
            self.pruning.pruner.note_moves(state, pending.asleep);
        }
        Ok(())
    }

    /// Tries the threads and looks for faults. Returns a persistent set, unless the state is one in
    /// which all must move.
    fn choose_moves(
        &mut self,
        state: StateId,
        pending: PendingExpansion,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<Option<PersistentSet>, Halt> {
        self.look_ahead(state, pending, out, guidance)?;
        let mut set = self.persistent_set(pending);
        let lookahead = &self.pruning.lookahead;
        let movers =
            lookahead.transitions.iter().filter(|it| it.enabledness == Enabledness::Enabled);
        let awake = movers.fold(0, |set, it| set | it.bit()) & !lookahead.asleep;
        // Only a bound on a sleeper's footprint is known, and a set that is taken must be run.
        while let Some(sleepers) = set
            .filter(|it| !it.is_full && (awake & !it.movers != 0 || self.has_deferred()))
            .map(|it| it.movers & self.pruning.lookahead.asleep)
            .filter(|&sleepers| sleepers != 0)
        {
            let thread = sleepers.trailing_zeros() as usize;
            self.pruning.lookahead.asleep &= !(1 << thread);
            out.enabled.retain(|&actor| usize::from(actor) != thread);
            self.try_thread(state, thread, out, guidance)?;
            set = self.persistent_set(pending);
        }
        self.run_suspect_sleepers(state);

        let Lookahead { ref stuck, reads_clock, asleep, .. } = self.pruning.lookahead;
        let (stuck, thread_moves) = (stuck.clone(), out.transitions);
        match pending.done {
            0 => self.conclude_expansion(state, &stuck, reads_clock, out, guidance)?,
            _ => self.check_races(state, out),
        }
        self.stand_in_for_successors(out);
        if let Some(set) = &mut set {
            set.is_full |= set.movers & asleep != 0;
        }
        Ok(set.filter(|_| out.transitions == thread_moves))
    }

    fn persistent_set(&mut self, pending: PendingExpansion) -> Option<PersistentSet> {
        let lookahead = &self.pruning.lookahead;
        if lookahead.is_time_pressing || lookahead.has_too_many_threads {
            return None;
        }
        let prefers_most =
            pending.is_in_full || pending.done != 0 || !self.pruning.reductions.persistent_sets;
        self.pruning.pruner.persistent_set(&lookahead.transitions, prefers_most)
    }

    fn has_deferred(&self) -> bool {
        self.pruning.lookahead.transitions.iter().any(|it| it.enabledness == Enabledness::Deferred)
    }

    /// Keeps only the moves of a set, if it leaves any out and that starves no thread.
    fn postpone(&mut self, state: StateId, set: PersistentSet, out: &mut Expansion<Fault>) -> bool {
        let is_kept = |actor: u16| set.movers >> actor & 1 == 1;
        let kept = out.successors.iter().filter(|it| is_kept(it.actor));
        let is_reduced = !set.is_full && self.pruning.pruner.postpone(state, set, kept);
        if is_reduced {
            out.successors.retain(|it| is_kept(it.actor));
        }
        is_reduced
    }

    /// Keeps the moves of all threads but those `asleep`, and says who sleeps in each successor.
    fn keep_all(&mut self, asleep: ActorSet, out: &mut Expansion<Fault>) {
        let Pruning { pruner, lookahead, symmetry, reductions, .. } = &mut self.pruning;
        let mut moves = self.moves.iter().enumerate();
        out.successors.retain(|successor| {
            let (position, chosen) = moves.next().expect("each successor has its move");
            let next = lookahead.transitions.iter().find(|it| it.actor == successor.actor);
            let mover =
                next.filter(|it| it.enabledness == Enabledness::Enabled && chosen.start.is_run());
            if mover.is_some_and(|it| it.bit() & asleep != 0) {
                return false;
            }
            let sleepers = mover
                .filter(|_| reductions.sleep_sets)
                .map_or(0, |it| pruner.sleepers_after(it, &lookahead.transitions, asleep));
            pruner.arrive(
                successor.state,
                symmetry.renumber(position, sleepers & !lookahead.clock_readers),
            );
            true
        });
    }
}
