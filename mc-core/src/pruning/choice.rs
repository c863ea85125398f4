//! Chooses the moves to explore out of a state.

use super::futures::Refutation;
use super::{ActorSet, Dependence, Ended, FootprintId, MAX_ACTORS, ProgramPoint, Pruner};
use crate::model::{Actor, StateId, Successor};

/// What one living actor would do next in a state.
#[derive(Clone, Debug)]
pub struct NextTransition {
    /// Below [`MAX_ACTORS`].
    pub actor: Actor,
    pub point: ProgramPoint,
    /// The bits that stand for its end.
    pub end: Ended,
    /// That of all its moves, or of its vain attempt at one.
    pub footprint: FootprintId,
    pub enabledness: Enabledness,
    /// If the state stands for others in which symmetric actors have changed places: who makes this
    /// move in those.
    pub symmetric: Vec<SymmetricTransition>,
}

/// A move as one particular actor makes it. The fields are those of a [`NextTransition`].
#[derive(Clone, Copy, Debug)]
pub struct SymmetricTransition {
    pub actor: Actor,
    pub point: ProgramPoint,
    pub end: Ended,
    pub footprint: FootprintId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enabledness {
    Enabled,
    /// It cannot move until one of these has.
    WaitsFor(ActorSet),
    /// It may be able to move, but must be put off.
    Deferred,
}

/// Actors whose moves commute with all that the others can do until one of them has moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PersistentSet {
    /// Those that can move. There is at least one.
    pub movers: ActorSet,
    /// It leaves out no actor that may be able to move.
    pub is_full: bool,
    /// The points of those that it leaves out.
    pub(super) others: Refutation,
}

impl NextTransition {
    pub fn bit(&self) -> ActorSet {
        1 << self.actor
    }

    fn variants(&self) -> impl Iterator<Item = SymmetricTransition> {
        let Self { actor, point, end, footprint, .. } = *self;
        [SymmetricTransition { actor, point, end, footprint }]
            .into_iter()
            .chain(self.symmetric.iter().copied())
    }
}

impl Pruner {
    /// The set with the fewest movers, or with the most if `prefers_most`. `None` if no actor can
    /// move, or if every set needs one that is deferred.
    pub fn persistent_set(
        &mut self,
        transitions: &[NextTransition],
        prefers_most: bool,
    ) -> Option<PersistentSet> {
        self.catch_up();
        let able =
            |enabledness| union(transitions.iter().filter(|it| it.enabledness == enabledness));
        let (movers, deferred) = (able(Enabledness::Enabled), able(Enabledness::Deferred));
        let mut needs = [None; MAX_ACTORS];
        let mut best = (deferred == 0 && movers != 0).then_some(ActorSet::MAX);
        for seed in transitions.iter().filter(|it| it.enabledness == Enabledness::Enabled) {
            let fewest = best.map_or(u32::MAX, |it| (it & movers).count_ones());
            if fewest == if prefers_most { movers.count_ones() } else { 1 } {
                break;
            }
            let (mut set, mut closed) = (seed.bit(), 0);
            let is_hopeless = |set: ActorSet| {
                set & deferred != 0 || !prefers_most && (set & movers).count_ones() >= fewest
            };
            while !is_hopeless(set)
                && let Some(member) = transitions.iter().find(|it| it.bit() & set & !closed != 0)
            {
                closed |= member.bit();
                set |= *needs[usize::from(member.actor)]
                    .get_or_insert_with(|| self.needs_of(member, transitions));
            }
            if !is_hopeless(set) {
                best = Some(if prefers_most { set | best.unwrap_or(0) } else { set });
            }
        }
        let set = best?;
        let others = transitions.iter().filter(|it| it.bit() & set == 0);
        Some(PersistentSet {
            movers: set & movers,
            is_full: (movers | deferred) & !set == 0,
            others: others
                .flat_map(NextTransition::variants)
                .fold(0, |bits, it| bits | it.point.bit()),
        })
    }

    /// The actors that a persistent set needs if it has this one.
    fn needs_of(&mut self, member: &NextTransition, transitions: &[NextTransition]) -> ActorSet {
        let mut needs = match member.enabledness {
            _ if self.footprints[member.footprint.0].dependence >= Dependence::Claim => {
                return ActorSet::MAX;
            }
            Enabledness::WaitsFor(actors) => actors,
            Enabledness::Enabled | Enabledness::Deferred => 0,
        };
        for other in transitions.iter().filter(|it| it.actor != member.actor) {
            // The other may come to tell symmetric actors apart, so the set must hold in every
            // arrangement.
            let mut conflicts = |mine: SymmetricTransition| {
                let mut theirs = other.variants().filter(|it| it.actor != mine.actor);
                theirs.any(|it| self.may_conflict(mine.footprint, mine.end, it.point))
            };
            if needs & other.bit() == 0 && member.variants().any(&mut conflicts) {
                needs |= other.bit();
            }
        }
        needs
    }

    /// Settles for the successors by a set that is not full. Refuses if that could put the other
    /// actors off for ever, as it would if the only way on were one that need never be taken.
    pub fn postpone<'a>(
        &mut self,
        state: StateId,
        set: PersistentSet,
        successors: impl Iterator<Item = &'a Successor> + Clone,
    ) -> bool {
        let mut sure = successors.clone().filter(|it| !it.is_unsure);
        if !sure.any(|it| self.shared.state_table.delegate(state, it.state)) {
            return false;
        }
        self.shared.state_table.wake_all(state);
        self.note_reliance(state, set.others);
        // Nobody sleeps there, since a chain of delegates must end where every actor moves.
        successors.for_each(|it| self.arrive(it.state, 0));
        true
    }

    /// Who sleeps after `mover` has moved out of a state in which nothing is put off: those that
    /// were asleep or come before it, if their moves commute with its own.
    pub fn sleepers_after(
        &self,
        mover: &NextTransition,
        transitions: &[NextTransition],
        asleep: ActorSet,
    ) -> ActorSet {
        let footprint = &self.footprints[mover.footprint.0];
        union(transitions.iter().filter(|other| {
            let theirs = &self.footprints[other.footprint.0];
            other.enabledness == Enabledness::Enabled
                && (other.actor < mover.actor || other.bit() & asleep != 0)
                && footprint.dependence.max(theirs.dependence) < Dependence::Claim
                && !footprint.conflicts_with(theirs)
        }))
    }
}

fn union<'a>(transitions: impl Iterator<Item = &'a NextTransition>) -> ActorSet {
    transitions.fold(0, |set, it| set | it.bit())
}
