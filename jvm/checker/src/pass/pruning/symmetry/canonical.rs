//! Canonicalises states, expands the canonical ones, and splits them into their arrangements where
//! the threads can be told apart.

use std::sync::atomic::Ordering::Relaxed;

use execution::{Aspect, Assumption, Execution, Name, Refinement};
use mc_core::pruning::{Access, ActorSet, Enabledness, PendingExpansion, PersistentSet};
use mc_core::{Expansion, Halt, StateId, Successor};
use smallvec::SmallVec;
use vm::{Blocker, Ref, Watch};
use weak_memory::Step;

use super::Symmetry;
use super::discovery::{find_symmetric_threads, newcomers};
use super::marker::Marker;
use super::rearranging::Arrangement;
use crate::guide::Guidance;
use crate::pass::Pass;
use crate::pass::expansion::{CLOCK, Fault};
use crate::pass::pruning::Pruning;

/// Looking for symmetric threads reads the whole heap, so it is given up after this many failures.
const MAX_FAILURES: u32 = 32;

/// What "seldom" means in [`Assumption::SYMMETRIC_THREADS`].
const FREE_SPLITS: u64 = 16;
const EXPANSIONS_PER_SPLIT: u64 = 16;

impl Pass {
    /// Reads the marker of the state that the VM is in. Says whether it has one.
    pub(in crate::pass::pruning) fn load_symmetry(&mut self) -> bool {
        let (Execution { vm, rules }, symmetry) = (&mut self.execution, &mut self.pruning.symmetry);
        if !symmetry.history.has_canonicalized.load(Relaxed) || !symmetry.marker.read(vm) {
            return false;
        }
        let marker = &symmetry.marker;
        symmetry.names.extend(marker.owned.iter().map(|&it| Name::of(vm, it)));

        for &location in &marker.locations {
            vm.running.watched_reads.insert(location, Watch::All);
        }
        let core = vm.program.core();
        let thread_lists: SmallVec<[Ref; 2]> =
            marker.thread_lists.iter().map(|&(group, _)| vm.raw_get(group, "threads")).collect();
        let breakers = &mut rules.footprint.breakers;
        breakers.thread_lists.extend(thread_lists);
        breakers.owned.extend(&marker.owned);
        breakers.cells.extend(&marker.cells);
        for member in &marker.members {
            let thread = marker.owned[member.owned.start];
            breakers.cells.extend([core.thread_name, core.thread_id].map(|it| (thread, it.word)));
        }
        breakers.threads = marker.threads();
        true
    }

    /// For a move that has just been saved.
    #[inline]
    pub(in crate::pass) fn check_tenuring(&mut self) -> Result<(), Halt> {
        if !self.store.has_just_tenured() || self.pruning.symmetry.marker.members.is_empty() {
            return Ok(());
        }
        let refinement = Refinement::Invalidated(Assumption::SYMMETRIC_THREADS);
        self.execution.rules.assumptions.refine(refinement);
        Err(Halt::Restart)
    }

    pub(in crate::pass::pruning) fn unload_symmetry(&mut self) {
        let (breakers, symmetry) =
            (&mut self.execution.rules.footprint.breakers, &mut self.pruning.symmetry);
        if !symmetry.marker.members.is_empty() {
            breakers.clear();
            symmetry.marker.clear();
            symmetry.names.clear();
            symmetry.arrangements.clear();
        }
    }

    /// The threads that have not run yet, if there are enough of them to look for symmetric ones.
    pub(in crate::pass::pruning) fn newcomers(&self) -> ActorSet {
        let failures = &self.pruning.symmetry.history.failures;
        // Neither the views of weak memory nor tenured objects are sorted with the threads.
        let is_wanted = self.pruning.reductions.symmetry
            && !self.execution.rules.reorders()
            && !self.store.has_tenured();
        if !is_wanted || failures.load(Relaxed) >= MAX_FAILURES {
            return 0;
        }
        let is_any_use = |it: &ActorSet| {
            it.count_ones() > 1
                && self.execution.rules.assumptions.include(Assumption::SYMMETRIC_THREADS)
        };
        Some(newcomers(&self.execution.vm)).filter(is_any_use).unwrap_or(0)
    }

    /// Replaces the successors of a plain state by those of its canonical form, if that is any use.
    pub(in crate::pass::pruning) fn try_to_canonicalize(
        &mut self,
        state: StateId,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<bool, Halt> {
        let plain = (std::mem::take(&mut self.pruning.lookahead), std::mem::take(&mut self.moves));
        let mut trial = Expansion::default();
        let tried = self.canonicalize(state).map_or(Ok(false), |canonical| {
            self.begin_expansion(canonical, &mut trial)?;
            self.load_symmetry();
            let set = self.choose_canonical_moves(
                canonical,
                PendingExpansion::default(),
                &mut trial,
                guidance,
            )?;
            // A holder that can move should go first, since it may be about to start more threads.
            let Some(set) = set.filter(|_| !self.has_deferred()) else { return Ok(false) };
            if !self.postpone(state, set, &mut trial) {
                self.keep_all(0, &mut trial);
            }
            Ok(true)
        });
        out.faults.append(&mut trial.faults);
        out.transitions += trial.transitions;
        if tried == Ok(true) {
            let assumptions = &mut self.execution.rules.assumptions;
            if assumptions.allows_solo_runs() {
                assumptions.refine(Refinement::Invalidated(Assumption::SOLO_RUNS));
                return Err(Halt::Restart);
            }
            out.successors = trial.successors;
        } else {
            self.pruning.symmetry.history.failures.fetch_add(1, Relaxed);
            self.unload_symmetry();
            (self.pruning.lookahead, self.moves) = plain;
        }
        tried
    }

    /// The state with a marker, if it has symmetric threads.
    pub(super) fn canonicalize(&mut self, state: StateId) -> Option<StateId> {
        self.restore(state);
        let loaded: Vec<Ref> = self.store.loaded_objects().collect();
        let changed: Vec<Ref> =
            loaded.iter().copied().filter(|&it| self.execution.vm.state.heap.is_base(it)).collect();
        self.restore(self.initial);
        let frozen = changed
            .into_iter()
            .map(|it| (it, self.execution.vm.state.heap.content(it).to_vec()))
            .collect();
        self.restore(state);
        let referrers = &mut self.pruning.symmetry.referrers;
        let marker = find_symmetric_threads(
            &self.execution.vm,
            self.execution.rules.facts(),
            &loaded,
            &frozen,
            referrers,
        )?;
        self.pruning.symmetry.history.has_canonicalized.store(true, Relaxed);
        marker.write(&mut self.execution.vm);
        let canonical = self.store.save(&self.execution.vm);
        self.log_renaming(state, Default::default(), canonical);
        Some(canonical)
    }

    pub(in crate::pass) fn has_canonicalized(&self) -> bool {
        self.pruning.symmetry.history.has_canonicalized.load(Relaxed)
    }

    pub(in crate::pass) fn give_up_symmetry(&mut self) {
        self.execution
            .rules
            .assumptions
            .refine(Refinement::Invalidated(Assumption::SYMMETRIC_THREADS));
    }

    pub(in crate::pass::pruning) fn expand_canonical(
        &mut self,
        state: StateId,
        pending: PendingExpansion,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<(), Halt> {
        self.pruning.symmetry.expansions += 1;
        if self.pruning.symmetry.marker.settled == 0
            && let Some(set) = self.choose_canonical_moves(state, pending, out, guidance)?
        {
            if self.postpone(state, set, out) {
                return Ok(());
            }
            if !self.has_deferred() {
                self.keep_all(pending.asleep, out);
                self.pruning.pruner.note_moves(state, pending.asleep);
                return Ok(());
            }
            let Pruning { pruner, lookahead, .. } = &mut self.pruning;
            let largest = pruner.persistent_set(&lookahead.transitions, true);
            let largest = largest.filter(|it| it.movers & lookahead.asleep == 0);
            if largest.is_some_and(|set| self.postpone(state, set, out)) {
                return Ok(());
            }
        }
        self.count_split(state);
        out.successors.clear();
        for (successor, _) in self.split(state) {
            self.pruning.pruner.arrive_in_full(successor);
            out.successors.push(Successor::new(CLOCK, successor));
        }
        Ok(())
    }

    /// Has the search start over without symmetry if states are mostly split while several
    /// symmetric threads still run, since that costs more than it saves.
    fn count_split(&mut self, state: StateId) {
        self.restore(state);
        let symmetry = &mut self.pruning.symmetry;
        let alive =
            symmetry.marker.members.iter().filter(|it| self.execution.vm.has_thread(it.thread));
        symmetry.early_splits += u64::from(symmetry.marker.settled == 0 && alive.count() > 1);
        if symmetry.early_splits > FREE_SPLITS + symmetry.expansions / EXPANSIONS_PER_SPLIT {
            self.give_up_symmetry();
        }
    }

    /// A persistent set, if there is one whose moves are the same in every arrangement.
    fn choose_canonical_moves(
        &mut self,
        state: StateId,
        pending: PendingExpansion,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<Option<PersistentSet>, Halt> {
        self.pruning.symmetry.marker.is_told_apart = false;
        let set = self.choose_moves(state, pending, out, guidance)?;
        let lookahead = &self.pruning.lookahead;
        // Whether the clock may move depends on what a deferred thread can do.
        let is_timed = (lookahead.has_timers || lookahead.reads_clock) && self.has_deferred();
        Ok(set.filter(|_| !is_timed && !self.pruning.symmetry.marker.is_told_apart))
    }

    /// Corrects what is known of a thread that has just been tried, if it tells members apart.
    pub(in crate::pass::pruning) fn note_holder(&mut self, thread: usize) {
        let (marker, log) = (&mut self.pruning.symmetry.marker, &self.execution.rules.footprint);
        let mut transitions = self.pruning.lookahead.transitions.iter_mut();
        let Some(next) = transitions.find(|it| usize::from(it.actor) == thread) else { return };
        if marker.members.is_empty() || !log.breakers.is_broken && marker.holders & next.bit() == 0
        {
            return;
        }
        if marker.position_of(thread).is_some() {
            marker.is_told_apart = true;
            return;
        }
        // Its attempt is the same in every arrangement if it has read nothing in an owned object, and
        // no reference to one but the breakers.
        let is_fixed = |access: &Access| {
            Name::Owned.number_in(access.object).is_none() || access.start == Aspect::Life as u32
        };
        let is_vain = matches!(next.enabledness, Enabledness::WaitsFor(_))
            && log.ended & marker.own_ends == 0
            && log.accesses.iter().all(|(access, _)| is_fixed(access))
            && !marker.has_met_member(&self.execution, thread);
        next.enabledness = match self.execution.vm.running.blocker {
            Blocker::Join { thread } if is_vain && marker.owned.contains(&thread) => {
                let are_all_alive =
                    marker.members.iter().all(|it| self.execution.vm.has_thread(it.thread));
                match (are_all_alive, next.enabledness) {
                    (true, Enabledness::WaitsFor(any)) => {
                        Enabledness::WaitsFor(any | marker.threads())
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

    /// Sorts the symmetric threads of the state in which a move has ended.
    pub(in crate::pass) fn sort_symmetric_threads(&mut self) {
        let Symmetry { marker, arrangements, .. } = &mut self.pruning.symmetry;
        if !marker.members.is_empty() {
            let arrangement = marker.sorted(&self.execution.vm);
            let renaming = marker.rearrange(&mut self.execution.vm, &self.store, &arrangement);
            if let Some(steps) = &mut self.execution.rules.ordering.steps {
                steps.push(Step::Rename(renaming.into()));
            }
            self.paths.renumber(|thread| marker.new_number(&arrangement, thread));
            arrangements.push(arrangement);
        }
    }

    /// The ways to settle which thread takes the next place. The last place drops the marker.
    pub(super) fn split(&mut self, state: StateId) -> Vec<(StateId, Arrangement)> {
        let marker = &self.pruning.symmetry.marker;
        let (place, members) = (marker.settled, &marker.members);
        let is_open =
            |&next: &usize| members.get(next + 1).is_some_and(|it| it.group == members[next].group);
        let next = (place + 1..members.len()).find(is_open);
        let candidates =
            (place..members.len()).filter(|&it| members[it].group == members[place].group);
        let mut split = Vec::new();
        for candidate in Vec::from_iter(candidates) {
            let marker = &self.pruning.symmetry.marker;
            let mut arrangement = marker.unchanged();
            arrangement[place..=candidate].rotate_right(1);
            self.store.restore(&mut self.execution.vm, state);
            let renaming = marker.rearrange(&mut self.execution.vm, &self.store, &arrangement);
            match next {
                Some(next) => marker.settle(&mut self.execution.vm, next),
                None => Marker::remove(&mut self.execution.vm),
            }
            let settled = self.store.save(&self.execution.vm);
            self.log_renaming(state, renaming.into(), settled);
            split.push((settled, arrangement));
        }
        split
    }
}
