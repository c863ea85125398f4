//! Thread symmetry: of the states that differ only in which like thread is where, one stands for all.
//!
//! Threads are alike if they have just started, and their objects are equal but for name and id.
//! The state in which that is seen is *folded*: it gets a marker that lists the threads, the objects
//! that each owns, and the other places that point to those, the *telltales*. From then on the
//! threads are sorted after each move, while names, ids and telltales stay where they are. Since the
//! first state was symmetric, each arrangement of a folded state can really be reached.
//!
//! All arrangements behave alike until somebody reads a name, an id, a hash or a telltale. A state
//! in which that must happen next is *unfolded* into its arrangements, so no assumption can fail. A
//! thread that holds the like threads' objects, as `main` does to join them, is put off for as long
//! as a persistent set allows.

mod discovery;
mod marker;
mod order;
mod paths;
mod rearranging;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use mc_core::pruning::{Ability, ActorSet, Duty, Ended, PersistentSet, Touch};
use mc_core::{Expansion, Halt, StateId, Successor};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Pruning;
use super::effects::{Aspect, Name};
use crate::check::Access;
use crate::check::checker::Pass;
use crate::check::expansion::{CLOCK, Fault};
use crate::check::knowledge::Lesson;
use crate::guide::Guidance;
use crate::{Blocker, Ref, Shortcut, Vm};
use marker::Marker;
use rearranging::Arrangement;

/// Looking for like threads reads the whole heap, so it is given up after this many failures.
const MAX_FAILED_FOLDS: u32 = 32;

/// Like threads are seldom told apart while they run.
const LIKE_THREADS: Shortcut = Shortcut::always("like-threads");

/// What "seldom" means.
const FREE_UNFOLDINGS: u64 = 16;
const EXPANSIONS_PER_UNFOLDING: u64 = 16;

#[derive(Default)]
pub(super) struct Symmetry {
    history: Arc<History>,
    /// That of the state being expanded, or an empty one.
    marker: Marker,
    /// The lasting name of each owned object.
    names: Vec<u64>,
    /// How the threads were sorted after each move out of that state.
    arrangements: Vec<Arrangement>,
    /// For an owned object of the base, the objects of the base that may point to it.
    referrers: FxHashMap<Ref, Vec<Ref>>,
    /// Those of folded states, by this worker.
    expansions: u64,
    early_unfoldings: u64,
}

#[derive(Default)]
struct History {
    has_folded: AtomicBool,
    failed_folds: AtomicU32,
}

/// What tells like threads apart, for the turn that is running.
#[derive(Clone, Default)]
pub(super) struct Telltales {
    pub owned: Vec<Ref>,
    /// Each is an object and one of its words.
    cells: Vec<(Ref, u32)>,
    /// The arrays in which thread groups list like threads, in the order of their starts.
    rolls: Vec<Ref>,
    like_threads: ActorSet,
    pub has_told: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Mover {
    thread: usize,
    /// It is no like thread, and tells those apart. So its move stands for no other.
    is_exact: bool,
    /// Having waited for one of these ends, it has waited for another in the next arrangement.
    pub unknown_ends: Ended,
}

impl Vm {
    #[inline]
    pub(in crate::check) fn watch_for_telltales(&mut self, access: Access) {
        let Telltales { cells, rolls, .. } = &self.effects.telltales;
        let is_hit = |&(object, word): &(Ref, u32)| {
            object == access.object && access.start < word * 4 + 4 && word * 4 < access.end
        };
        // A thread that ends only strikes itself off.
        let is_roll_call =
            rolls.contains(&access.object) && self.is_logging() && !self.is_in_bookkeeping();
        let tells = is_roll_call || cells.iter().any(is_hit);
        self.effects.telltales.has_told |= tells;
    }

    /// A hash stays with its object, and a new one depends on the number of the thread that asks.
    pub(crate) fn watch_hashing(&mut self, object: Ref, is_new: bool) {
        let Telltales { owned, like_threads, has_told, .. } = &mut self.effects.telltales;
        let is_like = like_threads.checked_shr(self.current as u32).unwrap_or(0) & 1 == 1;
        *has_told |= is_new && is_like || owned.contains(&object);
    }
}

impl Symmetry {
    pub fn fork(&self) -> Self {
        Self { history: Arc::clone(&self.history), ..Self::default() }
    }

    /// For a thread that has just moved.
    pub fn mover(&self, thread: usize, telltales: &Telltales) -> Mover {
        let is_holder = self.marker.holders.checked_shr(thread as u32).unwrap_or(0) & 1 == 1;
        let is_exact =
            self.marker.position_of(thread).is_none() && (is_holder || telltales.has_told);
        Mover { thread, is_exact, unknown_ends: if is_exact { 0 } else { self.marker.own_ends } }
    }

    pub fn end_of(&self, thread: usize) -> Ended {
        self.marker.position_of(thread).map_or(0, |position| self.marker.members[position].end)
    }

    /// The threads that make this one's move in some arrangement, itself included.
    pub fn doubles_of(&self, thread: usize) -> impl Iterator<Item = usize> {
        let group = self.marker.position_of(thread).map(|it| self.marker.members[it].group);
        let members = self.marker.members.iter().filter(move |it| Some(it.group) == group);
        members.map(|it| it.thread).chain(group.is_none().then_some(thread))
    }

    /// The touches of a move, as `double` makes it, under lasting names.
    pub fn disguise<'a>(
        &self,
        touches: &'a [(Touch, Ended)],
        mover: Mover,
        double: usize,
        buffer: &'a mut Vec<(Touch, Ended)>,
    ) -> &'a [(Touch, Ended)] {
        if self.marker.members.is_empty() {
            return touches;
        }
        buffer.clear();
        for &(touch, ended) in touches {
            let ended = ended & !mover.unknown_ends;
            let Some(place) = Name::Owned.number_in(touch.object) else {
                buffer.push((touch, ended));
                continue;
            };
            let (owner, slot) = self.marker.owner_of(place);
            // Another thread's object may be that of any like thread.
            let may_own = |it: &&marker::Member| match owner.thread == mover.thread {
                true => it.thread == double,
                false if mover.is_exact => it.thread == owner.thread,
                false => it.group == owner.group,
            };
            for member in self.marker.members.iter().filter(may_own) {
                let object = self.names[member.owned.start + slot];
                buffer.push((Touch { object, ..touch }, ended));
            }
        }
        buffer
    }

    /// The numbers that threads have in the successor at this position.
    pub fn renumber(&self, successor: usize, threads: ActorSet) -> ActorSet {
        let Some(arrangement) = self.arrangements.get(successor) else { return threads };
        let bit = |position: usize| 1 << self.marker.members[position].thread;
        let places = arrangement.iter().enumerate();
        let moved = places.filter(|&(_, &from)| threads & bit(from.into()) != 0);
        moved.fold(threads & !self.marker.like_threads(), |set, (to, _)| set | bit(to))
    }
}

impl Pass {
    /// Reads the marker of the state that the VM is in. Says whether it has one.
    pub(super) fn load_symmetry(&mut self) -> bool {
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

    pub(super) fn unload_symmetry(&mut self) {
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
    pub(super) fn newcomers(&self) -> ActorSet {
        let failures = &self.pruning.symmetry.history.failed_folds;
        if !self.pruning.reductions.symmetry || failures.load(Relaxed) >= MAX_FAILED_FOLDS {
            return 0;
        }
        let is_any_use =
            |it: &ActorSet| it.count_ones() > 1 && self.vm.knowledge.takes(LIKE_THREADS);
        Some(self.vm.newcomers()).filter(is_any_use).unwrap_or(0)
    }

    /// Replaces the successors of a plain state by those of its folded form, if that is any use.
    pub(super) fn try_to_fold(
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
            let set = self.choose_folded_moves(folded, Duty::default(), &mut trial, guidance)?;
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
    fn fold(&mut self, state: StateId) -> Option<StateId> {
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

    pub(super) fn expand_folded(
        &mut self,
        state: StateId,
        duty: Duty,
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
        duty: Duty,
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
    pub(super) fn note_holder(&mut self, thread: usize) {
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
        let is_fixed = |touch: &Touch| {
            Name::Owned.number_in(touch.object).is_none() || touch.start == Aspect::Life as u32
        };
        let is_vain = matches!(outlook.ability, Ability::WaitsFor(_))
            && log.ended & marker.own_ends == 0
            && log.touches.iter().all(|(touch, _)| is_fixed(touch))
            && !marker.has_met_member(&self.vm, thread);
        outlook.ability = match self.vm.blocker {
            Blocker::Join { thread } if is_vain && marker.owned.contains(&thread) => {
                let are_all_alive = marker.members.iter().all(|it| self.vm.has_thread(it.thread));
                match (are_all_alive, outlook.ability) {
                    (true, Ability::WaitsFor(any)) => {
                        Ability::WaitsFor(any | marker.like_threads())
                    }
                    _ => Ability::Deferred,
                }
            }
            Blocker::Notification { object } | Blocker::Synchronizer { object, .. }
                if is_vain && !marker.owned.contains(&object) =>
            {
                Ability::WaitsFor(ActorSet::MAX)
            }
            _ => Ability::Deferred,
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
    fn unfold(&mut self, state: StateId) -> Vec<(StateId, Arrangement)> {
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
