//! Folds states, expands the folded ones, and unfolds them where the threads can be told apart.

use std::sync::atomic::Ordering::Relaxed;

use mc_core::pruning::{Access, ActorSet, Enabledness, PendingExpansion, PersistentSet};
use mc_core::{Expansion, Halt, StateId, Successor};
use smallvec::SmallVec;

use super::Symmetry;
use super::marker::Marker;
use super::rearranging::Arrangement;
use crate::check::expansion::{CLOCK, Fault};
use crate::check::knowledge::Lesson;
use crate::check::pass::Pass;
use crate::check::pruning::Pruning;
use crate::check::pruning::effects::{Aspect, Name};
use crate::guide::Guidance;
use crate::{Blocker, Ref, Shortcut};

/// Looking for like threads reads the whole heap, so it is given up after this many failures.
const MAX_FAILED_FOLDS: u32 = 32;

/// Like threads are seldom told apart while they run.
pub(in crate::check) const LIKE_THREADS: Shortcut = Shortcut::always("like-threads");

/// What "seldom" means.
const FREE_UNFOLDINGS: u64 = 16;
const EXPANSIONS_PER_UNFOLDING: u64 = 16;

impl Pass {
    /// Reads the marker of the state that the VM is in. Says whether it has one.
    pub(in crate::check::pruning) fn load_symmetry(&mut self) -> bool {
        let (vm, symmetry) = (&mut self.vm, &mut self.pruning.symmetry);
        if !symmetry.history.has_folded.load(Relaxed) || !symmetry.marker.read(vm) {
            return false;
        }
        let marker = &symmetry.marker;
        symmetry.names.extend(marker.owned.iter().map(|&it| vm.lasting_name(it)));

        for &location in &marker.locations {
            vm.knowledge.watch_reads(location);
        }
        let core = vm.program.core();
        let rolls: SmallVec<[Ref; 2]> =
            marker.rolls.iter().map(|&(group, _)| vm.get(group, "threads")).collect();
        let telltales = &mut vm.effects.telltales;
        telltales.rolls.extend(rolls);
        telltales.owned.extend(&marker.owned);
        telltales.cells.extend(&marker.cells);
        for member in &marker.members {
            let thread = marker.owned[member.owned.start];
            telltales.cells.extend([core.thread_name, core.thread_id].map(|it| (thread, it.word)));
        }
        telltales.like_threads = marker.like_threads();
        true
    }

    pub(in crate::check::pruning) fn unload_symmetry(&mut self) {
        let (telltales, symmetry) = (&mut self.vm.effects.telltales, &mut self.pruning.symmetry);
        if !symmetry.marker.members.is_empty() {
            telltales.owned.clear();
            telltales.cells.clear();
            telltales.rolls.clear();
            telltales.like_threads = 0;
            symmetry.marker.clear();
            symmetry.names.clear();
            symmetry.arrangements.clear();
        }
    }

    /// The threads that have not run yet, if there are enough of them to look for like ones.
    pub(in crate::check::pruning) fn newcomers(&self) -> ActorSet {
        let failures = &self.pruning.symmetry.history.failed_folds;
        if !self.pruning.reductions.symmetry || failures.load(Relaxed) >= MAX_FAILED_FOLDS {
            return 0;
        }
        let is_any_use =
            |it: &ActorSet| it.count_ones() > 1 && self.vm.knowledge.takes(LIKE_THREADS);
        Some(self.vm.newcomers()).filter(is_any_use).unwrap_or(0)
    }

    /// Replaces the successors of a plain state by those of its folded form, if that is any use.
    pub(in crate::check::pruning) fn try_to_fold(
        &mut self,
        state: StateId,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<bool, Halt> {
        let plain = (std::mem::take(&mut self.pruning.survey), std::mem::take(&mut self.moves));
        let mut trial = Expansion::default();
        let tried = self.fold(state).map_or(Ok(false), |folded| {
            self.begin_expansion(folded, &mut trial)?;
            self.load_symmetry();
            let set = self.choose_folded_moves(
                folded,
                PendingExpansion::default(),
                &mut trial,
                guidance,
            )?;
            // A holder that can move should go first, since it may be about to start more threads.
            let Some(set) = set.filter(|_| !self.has_deferred()) else { return Ok(false) };
            if !self.put_off(state, set, &mut trial) {
                self.keep_all(0, &mut trial);
            }
            Ok(true)
        });
        out.faults.append(&mut trial.faults);
        out.transitions += trial.transitions;
        if tried == Ok(true) {
            out.successors = trial.successors;
        } else {
            self.pruning.symmetry.history.failed_folds.fetch_add(1, Relaxed);
            self.unload_symmetry();
            (self.pruning.survey, self.moves) = plain;
        }
        tried
    }

    /// The state with a marker, if it has like threads.
    pub(super) fn fold(&mut self, state: StateId) -> Option<StateId> {
        self.store.restore(&mut self.vm, state);
        let loaded: Vec<Ref> = self.store.loaded_objects().collect();
        let changed: Vec<Ref> =
            loaded.iter().copied().filter(|&it| self.vm.heap.is_base(it)).collect();
        self.store.restore(&mut self.vm, self.initial);
        let frozen =
            changed.into_iter().map(|it| (it, self.vm.heap.content(it).to_vec())).collect();
        self.store.restore(&mut self.vm, state);
        let referrers = &mut self.pruning.symmetry.referrers;
        let marker = self.vm.find_like_threads(&loaded, &frozen, referrers)?;
        self.pruning.symmetry.history.has_folded.store(true, Relaxed);
        marker.write(&mut self.vm);
        Some(self.store.save(&self.vm))
    }

    pub(in crate::check::pruning) fn expand_folded(
        &mut self,
        state: StateId,
        duty: PendingExpansion,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<(), Halt> {
        self.pruning.symmetry.expansions += 1;
        if self.pruning.symmetry.marker.settled == 0
            && let Some(set) = self.choose_folded_moves(state, duty, out, guidance)?
        {
            if self.put_off(state, set, out) {
                return Ok(());
            }
            if !self.has_deferred() {
                self.keep_all(duty.asleep, out);
                self.pruning.pruner.note_moves(state, duty.asleep);
                return Ok(());
            }
            let Pruning { pruner, survey, .. } = &mut self.pruning;
            let largest = pruner.persistent_set(&survey.outlooks, true);
            let largest = largest.filter(|it| it.movers & survey.asleep == 0);
            if largest.is_some_and(|set| self.put_off(state, set, out)) {
                return Ok(());
            }
        }
        self.count_unfolding(state);
        out.successors.clear();
        for (successor, _) in self.unfold(state) {
            self.pruning.pruner.arrive_in_full(successor);
            out.successors.push(Successor::new(CLOCK, successor));
        }
        Ok(())
    }

    /// Has the search start over without symmetry if states are mostly unfolded while several like
    /// threads still run, since that costs more than it saves.
    fn count_unfolding(&mut self, state: StateId) {
        self.store.restore(&mut self.vm, state);
        let symmetry = &mut self.pruning.symmetry;
        let alive = symmetry.marker.members.iter().filter(|it| self.vm.has_thread(it.thread));
        symmetry.early_unfoldings += u64::from(symmetry.marker.settled == 0 && alive.count() > 1);
        if symmetry.early_unfoldings
            > FREE_UNFOLDINGS + symmetry.expansions / EXPANSIONS_PER_UNFOLDING
        {
            self.vm.knowledge.learn(Lesson::Revoked(LIKE_THREADS));
        }
    }

    /// A persistent set, if there is one whose moves are the same in every arrangement.
    fn choose_folded_moves(
        &mut self,
        state: StateId,
        duty: PendingExpansion,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<Option<PersistentSet>, Halt> {
        self.pruning.symmetry.marker.is_told_apart = false;
        let set = self.choose_moves(state, duty, out, guidance)?;
        let survey = &self.pruning.survey;
        // Whether the clock may move depends on what a deferred thread can do.
        let is_timed = (survey.has_timers || survey.reads_clock) && self.has_deferred();
        Ok(set.filter(|_| !is_timed && !self.pruning.symmetry.marker.is_told_apart))
    }

    /// Corrects the outlook of a thread that has just been tried, if it can tell like threads apart.
    pub(in crate::check::pruning) fn note_holder(&mut self, thread: usize) {
        let (marker, log) = (&mut self.pruning.symmetry.marker, &self.vm.effects);
        let mut outlooks = self.pruning.survey.outlooks.iter_mut();
        let Some(outlook) = outlooks.find(|it| usize::from(it.actor) == thread) else { return };
        if marker.members.is_empty()
            || !log.telltales.has_told && marker.holders & outlook.bit() == 0
        {
            return;
        }
        if marker.position_of(thread).is_some() {
            marker.is_told_apart = true;
            return;
        }
        // Its attempt is the same in every arrangement if it has read nothing in an owned object, and
        // no reference to one but the telltales.
        let is_fixed = |touch: &Access| {
            Name::Owned.number_in(touch.object).is_none() || touch.start == Aspect::Life as u32
        };
        let is_vain = matches!(outlook.enabledness, Enabledness::WaitsFor(_))
            && log.ended & marker.own_ends == 0
            && log.touches.iter().all(|(touch, _)| is_fixed(touch))
            && !marker.has_met_member(&self.vm, thread);
        outlook.enabledness = match self.vm.blocker {
            Blocker::Join { thread } if is_vain && marker.owned.contains(&thread) => {
                let are_all_alive = marker.members.iter().all(|it| self.vm.has_thread(it.thread));
                match (are_all_alive, outlook.enabledness) {
                    (true, Enabledness::WaitsFor(any)) => {
                        Enabledness::WaitsFor(any | marker.like_threads())
                    }
                    _ => Enabledness::Deferred,
                }
            }
            Blocker::Notification { object } | Blocker::Synchronizer { object, .. }
                if is_vain && !marker.owned.contains(&object) =>
            {
                Enabledness::WaitsFor(ActorSet::MAX)
            }
            _ => Enabledness::Deferred,
        };
    }

    /// Sorts the like threads of the state in which a move has ended.
    pub(in crate::check) fn sort_like_threads(&mut self) {
        let Symmetry { marker, arrangements, .. } = &mut self.pruning.symmetry;
        if !marker.members.is_empty() {
            let arrangement = marker.sorted(&self.vm);
            marker.rearrange(&mut self.vm, &self.store, &arrangement);
            self.paths.renumber(|thread| marker.new_number(&arrangement, thread));
            arrangements.push(arrangement);
        }
    }

    /// The ways to settle which thread takes the next place. The last place drops the marker.
    pub(super) fn unfold(&mut self, state: StateId) -> Vec<(StateId, Arrangement)> {
        let marker = &self.pruning.symmetry.marker;
        let (place, members) = (marker.settled, &marker.members);
        let is_open =
            |&next: &usize| members.get(next + 1).is_some_and(|it| it.group == members[next].group);
        let next = (place + 1..members.len()).find(is_open);
        let candidates =
            (place..members.len()).filter(|&it| members[it].group == members[place].group);
        let unfolded = candidates.map(|candidate| {
            let mut arrangement = marker.unchanged();
            arrangement[place..=candidate].rotate_right(1);
            self.store.restore(&mut self.vm, state);
            marker.rearrange(&mut self.vm, &self.store, &arrangement);
            match next {
                Some(next) => marker.settle(&mut self.vm, next),
                None => Marker::remove(&mut self.vm),
            }
            (self.store.save(&self.vm), arrangement)
        });
        unfolded.collect()
    }
}
