//! Chooses the moves to explore out of a state.

use super::futures::Refutation;
use super::{ActorSet, EffectsId, Ended, MAX_ACTORS, Point, Pruner, Reach};
use crate::{Actor, StateId};

/// What one living actor would do next in a state.
#[derive(Clone, Debug)]
pub struct Outlook {
    /// Below [`MAX_ACTORS`].
    pub actor: Actor,
    pub point: Point,
    /// The bits that stand for its end.
    pub end: Ended,
    /// Those of all its moves, or of its vain attempt at one.
    pub effects: EffectsId,
    pub ability: Ability,
    /// If the state stands for others in which like actors have changed places: who makes this move
    /// in those.
    pub disguises: Vec<Guise>,
}

/// A move as one particular actor makes it. The fields are those of an [`Outlook`].
#[derive(Clone, Copy, Debug)]
pub struct Guise {
    pub actor: Actor,
    pub point: Point,
    pub end: Ended,
    pub effects: EffectsId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ability {
    Moves,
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

impl Outlook {
    pub fn bit(&self) -> ActorSet {
        1 << self.actor
    }

    fn guises(&self) -> impl Iterator<Item = Guise> {
        let Self { actor, point, end, effects, .. } = *self;
        [Guise { actor, point, end, effects }].into_iter().chain(self.disguises.iter().copied())
    }
}

impl Pruner {
    /// The set with the fewest movers, or with the most if `prefers_most`. `None` if no actor can
    /// move, or if every set needs one that is deferred.
    pub fn persistent_set(
        &mut self,
        outlooks: &[Outlook],
        prefers_most: bool,
    ) -> Option<PersistentSet> {
        self.catch_up();
        let able = |ability| union(outlooks.iter().filter(|it| it.ability == ability));
        let (movers, deferred) = (able(Ability::Moves), able(Ability::Deferred));
        let mut needs = [None; MAX_ACTORS];
        let mut best = (deferred == 0 && movers != 0).then_some(ActorSet::MAX);
        for seed in outlooks.iter().filter(|it| it.ability == Ability::Moves) {
            let fewest = best.map_or(u32::MAX, |it| (it & movers).count_ones());
            if fewest == if prefers_most { movers.count_ones() } else { 1 } {
                break;
            }
            let (mut set, mut closed) = (seed.bit(), 0);
            let is_hopeless = |set: ActorSet| {
                set & deferred != 0 || !prefers_most && (set & movers).count_ones() >= fewest
            };
            while !is_hopeless(set)
                && let Some(member) = outlooks.iter().find(|it| it.bit() & set & !closed != 0)
            {
                closed |= member.bit();
                set |= *needs[usize::from(member.actor)]
                    .get_or_insert_with(|| self.needs_of(member, outlooks));
            }
            if !is_hopeless(set) {
                best = Some(if prefers_most { set | best.unwrap_or(0) } else { set });
            }
        }
        let set = best?;
        let others = outlooks.iter().filter(|it| it.bit() & set == 0);
        Some(PersistentSet {
            movers: set & movers,
            is_full: (movers | deferred) & !set == 0,
            others: others.flat_map(Outlook::guises).fold(0, |bits, it| bits | it.point.bit()),
        })
    }

    /// The actors that a persistent set needs if it has this one.
    fn needs_of(&mut self, member: &Outlook, outlooks: &[Outlook]) -> ActorSet {
        let mut needs = match member.ability {
            _ if self.effects[member.effects.0].reach >= Reach::Opaque => return ActorSet::MAX,
            Ability::WaitsFor(actors) => actors,
            Ability::Moves | Ability::Deferred => 0,
        };
        for other in outlooks.iter().filter(|it| it.actor != member.actor) {
            // The other may come to tell like actors apart, so the set must hold in every arrangement.
            let mut conflicts = |mine: Guise| {
                let mut theirs = other.guises().filter(|it| it.actor != mine.actor);
                theirs.any(|it| self.may_conflict(mine.effects, mine.end, it.point))
            };
            if needs & other.bit() == 0 && member.guises().any(&mut conflicts) {
                needs |= other.bit();
            }
        }
        needs
    }

    /// Settles for the successors by a set that is not full. Refuses if that could put the other
    /// actors off for ever.
    pub fn put_off(
        &mut self,
        state: StateId,
        set: PersistentSet,
        successors: impl Iterator<Item = StateId> + Clone,
    ) -> bool {
        if !successors.clone().any(|it| self.shared.ledger.delegate(state, it)) {
            return false;
        }
        self.shared.ledger.wake_all(state);
        self.note_reliance(state, set.others);
        // Nobody sleeps there, since a chain of delegates must end where every actor moves.
        successors.for_each(|it| self.arrive(it, 0));
        true
    }

    /// Who sleeps after `mover` has moved out of a state in which nothing is put off: those that
    /// were asleep or come before it, if their moves commute with its own.
    pub fn sleepers_after(
        &self,
        mover: &Outlook,
        outlooks: &[Outlook],
        asleep: ActorSet,
    ) -> ActorSet {
        let effects = &self.effects[mover.effects.0];
        union(outlooks.iter().filter(|other| {
            let theirs = &self.effects[other.effects.0];
            other.ability == Ability::Moves
                && (other.actor < mover.actor || other.bit() & asleep != 0)
                && effects.reach.max(theirs.reach) < Reach::Opaque
                && !effects.conflicts_with(theirs)
        }))
    }
}

fn union<'a>(outlooks: impl Iterator<Item = &'a Outlook>) -> ActorSet {
    outlooks.fold(0, |set, it| set | it.bit())
}
