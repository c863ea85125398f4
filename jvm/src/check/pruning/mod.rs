//! Leaves out the moves of a state that the proof does not need.
//!
//! `mc_core::pruning` chooses persistent sets and sleep sets from what `effects` logs of each turn.
//! `symmetry` merges the states that differ only in which of several like threads is where.

mod effects;
mod survey;
mod symmetry;
mod waits;

use mc_core::pruning::{
    Access, ActorSet, Enabledness, Ended, PendingExpansion, PersistentSet, Pruner,
};
use mc_core::{Expansion, Halt, StateId};

pub(crate) use effects::{Aspect, EffectLog, Global};
pub(super) use symmetry::LIKE_THREADS;

use super::expansion::Fault;
use super::knowledge::Knowledge;
use super::pass::Pass;
use crate::Reductions;
use crate::guide::Guidance;
use survey::Survey;
use symmetry::Symmetry;

/// One worker's part in the pruning of a pass.
#[derive(Default)]
pub(super) struct Pruning {
    pub pruner: Pruner,
    reductions: Reductions,
    /// A state is being expanded with pruning, so that moves are logged.
    pub is_surveying: bool,
    survey: Survey,
    symmetry: Symmetry,
    /// A buffer.
    touches: Vec<(Access, Ended)>,
}

impl Pruning {
    pub fn new(mut reductions: Reductions, knowledge: &Knowledge) -> Self {
        // A predicate may tell like threads apart in any state, and a formula needs every edge.
        reductions.symmetry &= !knowledge.has_predicates;
        reductions.persistent_sets &= !knowledge.has_formulas;
        reductions.sleep_sets &= !knowledge.has_formulas;
        Self { reductions, ..Self::default() }
    }

    /// For another worker in the same pass.
    pub fn fork(&self) -> Self {
        Self {
            pruner: self.pruner.fork(),
            symmetry: self.symmetry.fork(),
            reductions: self.reductions,
            ..Self::default()
        }
    }

    pub fn is_wanted(&self) -> bool {
        let Reductions { sleep_sets, persistent_sets, symmetry, .. } = self.reductions;
        sleep_sets || persistent_sets || symmetry
    }
}

impl Pass {
    /// Like [`Pass::expand_for`], with only the successors that a proof needs.
    pub(super) fn expand_pruned(
        &mut self,
        state: StateId,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<(), Halt> {
        self.begin_expansion(state, out)?;
        let duty = self.pruning.pruner.begin_expansion(state);
        self.pruning.is_surveying = true;
        let expanded = match self.load_symmetry() {
            true => self.expand_folded(state, duty, out, guidance),
            false => self.expand_plain(state, duty, out, guidance),
        };
        self.pruning.is_surveying = false;
        self.unload_symmetry();
        expanded
    }

    fn expand_plain(
        &mut self,
        state: StateId,
        duty: PendingExpansion,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<(), Halt> {
        let newcomers = if duty.is_in_full || duty.done != 0 { 0 } else { self.newcomers() };
        let set = self.choose_moves(state, duty, out, guidance)?;
        if set.is_some_and(|it| it.movers & newcomers != 0)
            && self.try_to_fold(state, out, guidance)?
        {
            return Ok(());
        }
        if !set.is_some_and(|set| self.put_off(state, set, out)) {
            self.keep_all(duty.asleep, out);
            self.pruning.pruner.note_moves(state, duty.asleep);
        }
        Ok(())
    }

    /// Tries the threads and looks for faults. Returns a persistent set, unless the state is one in
    /// which all must move.
    fn choose_moves(
        &mut self,
        state: StateId,
        duty: PendingExpansion,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<Option<PersistentSet>, Halt> {
        self.survey(state, duty, out, guidance)?;
        let mut set = self.persistent_set(duty);
        let survey = &self.pruning.survey;
        let movers = survey.outlooks.iter().filter(|it| it.enabledness == Enabledness::Enabled);
        let awake = movers.fold(0, |set, it| set | it.bit()) & !survey.asleep;
        // Only a bound on a sleeper's effects is known, and a set that is taken must be run.
        while let Some(sleepers) = set
            .filter(|it| !it.is_full && (awake & !it.movers != 0 || self.has_deferred()))
            .map(|it| it.movers & self.pruning.survey.asleep)
            .filter(|&sleepers| sleepers != 0)
        {
            let thread = sleepers.trailing_zeros() as usize;
            self.pruning.survey.asleep &= !(1 << thread);
            out.enabled.retain(|&actor| usize::from(actor) != thread);
            self.try_thread(state, thread, out, guidance)?;
            set = self.persistent_set(duty);
        }
        self.run_suspect_sleepers(state);

        let Survey { ref stuck, reads_clock, asleep, .. } = self.pruning.survey;
        let (stuck, thread_moves) = (stuck.clone(), out.transitions);
        match duty.done {
            0 => self.conclude_expansion(state, &stuck, reads_clock, out, guidance)?,
            _ => self.check_races(state, out),
        }
        if let Some(set) = &mut set {
            set.is_full |= set.movers & asleep != 0;
        }
        Ok(set.filter(|_| out.transitions == thread_moves))
    }

    fn persistent_set(&mut self, duty: PendingExpansion) -> Option<PersistentSet> {
        let survey = &self.pruning.survey;
        if survey.is_time_pressing || survey.has_too_many_threads {
            return None;
        }
        let prefers_most =
            duty.is_in_full || duty.done != 0 || !self.pruning.reductions.persistent_sets;
        self.pruning.pruner.persistent_set(&survey.outlooks, prefers_most)
    }

    fn has_deferred(&self) -> bool {
        self.pruning.survey.outlooks.iter().any(|it| it.enabledness == Enabledness::Deferred)
    }

    /// Keeps only the moves of a set, if it leaves any out and that starves no thread.
    fn put_off(&mut self, state: StateId, set: PersistentSet, out: &mut Expansion<Fault>) -> bool {
        let is_kept = |actor: u16| set.movers >> actor & 1 == 1;
        let kept = out.successors.iter().filter(|it| is_kept(it.actor)).map(|it| it.state);
        let is_reduced = !set.is_full && self.pruning.pruner.postpone(state, set, kept);
        if is_reduced {
            out.successors.retain(|it| is_kept(it.actor));
        }
        is_reduced
    }

    /// Keeps the moves of all threads but those `asleep`, and says who sleeps in each successor.
    fn keep_all(&mut self, asleep: ActorSet, out: &mut Expansion<Fault>) {
        let Pruning { pruner, survey, symmetry, reductions, .. } = &mut self.pruning;
        let mut moves = self.moves.iter().enumerate();
        out.successors.retain(|successor| {
            let (position, chosen) = moves.next().expect("each successor has its move");
            let outlook = survey.outlooks.iter().find(|it| it.actor == successor.actor);
            let mover = outlook
                .filter(|it| it.enabledness == Enabledness::Enabled && chosen.is_plain_run());
            if mover.is_some_and(|it| it.bit() & asleep != 0) {
                return false;
            }
            let sleepers = mover
                .filter(|_| reductions.sleep_sets)
                .map_or(0, |it| pruner.sleepers_after(it, &survey.outlooks, asleep));
            pruner.arrive(successor.state, symmetry.renumber(position, sleepers));
            true
        });
    }
}
