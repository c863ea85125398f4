//! Breadth first under a partial-order reduction that may skip states, and skips fewer in each
//! round.

use rustc_hash::FxHashMap;

use super::marks::{Marks, Status};
use super::{Bfs, Progress, Strategy, Sweep};
use crate::explorer::{Explorer, Stop};
use crate::model::{Actor, FootprintMask, Model, Successor};

pub struct Upor {
    sweep: Sweep,
    reduction: Reduction,
}

/// In each state it keeps the moves of a smallest set of actors that no other actor disturbs.
#[derive(Default)]
struct Reduction {
    level: Level,
    /// All that each actor has been seen to access.
    history: FxHashMap<Actor, FootprintMask>,
    has_pruned: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    /// An actor disturbs another only with its next move.
    #[default]
    NextMoves,
    /// Also, a state keeps all its moves if those of the set lead to nothing new, so that a cycle
    /// cannot put an actor off for ever.
    Cycles,
    /// An actor disturbs another with any move that it has ever made.
    History,
    /// No move is left out, beyond what the model does itself.
    Sound,
}

impl Default for Upor {
    fn default() -> Self {
        Self { sweep: Sweep::new(Box::new(Bfs::default())), reduction: Reduction::default() }
    }
}

impl<M: Model> Strategy<M> for Upor {
    fn begin(&mut self) {
        *self = Self::default();
    }

    fn advance(&mut self, explorer: &mut Explorer<'_, M>) -> Result<Progress, Stop> {
        let Self { sweep, reduction } = self;
        sweep.request.wants_footprints = reduction.level != Level::Sound;
        let progress = sweep.expand_next(explorer, |all, marks| reduction.prune(all, marks))?;
        if progress == Progress::Going || !std::mem::take(&mut reduction.has_pruned) {
            return Ok(progress);
        }
        explorer.check_assumptions()?;
        reduction.level = match reduction.level {
            Level::NextMoves => Level::Cycles,
            Level::Cycles => Level::History,
            Level::History | Level::Sound => Level::Sound,
        };
        sweep.reset();
        Ok(Progress::Going)
    }

    fn memory(&self) -> usize {
        self.sweep.bytes()
    }
}

impl Reduction {
    fn prune(&mut self, successors: &mut Vec<Successor>, marks: &Marks) {
        if self.level == Level::Sound {
            return;
        }
        // Each actor, what it accesses next, and what it may disturb others with.
        let mut actors = Vec::<(Actor, FootprintMask, FootprintMask)>::new();
        for moves in successors.chunk_by(|a, b| a.actor == b.actor) {
            let next =
                moves.iter().fold(FootprintMask::default(), |all, it| all.union(it.footprint));
            let ever = self.history.entry(moves[0].actor).or_default();
            *ever = ever.union(next);
            actors.push((
                moves[0].actor,
                next,
                if self.level == Level::History { *ever } else { next },
            ));
        }
        let Some(kept) = smallest_closed_set(&actors) else { return };
        let is_kept = |successor: &Successor| kept.contains(&successor.actor);
        let is_new = |successor: &Successor| marks.status(successor.state) != Status::Expanded;
        if self.level < Level::Cycles || successors.iter().any(|it| is_kept(it) && is_new(it)) {
            self.has_pruned |= !successors.iter().all(is_kept);
            successors.retain(is_kept);
        }
    }
}

fn smallest_closed_set(actors: &[(Actor, FootprintMask, FootprintMask)]) -> Option<Vec<Actor>> {
    let mut smallest: Option<Vec<Actor>> = None;
    for &(seed, mut accessed, _) in actors {
        let mut set = vec![seed];
        let mut known = 0;
        while known < set.len() && smallest.as_ref().is_none_or(|it| set.len() < it.len()) {
            known = set.len();
            for &(actor, next, threat) in actors {
                if threat.conflicts_with(accessed) && !set.contains(&actor) {
                    set.push(actor);
                    accessed = accessed.union(next);
                }
            }
        }
        if smallest.as_ref().is_none_or(|it| set.len() < it.len()) {
            smallest = Some(set);
        }
    }
    smallest
}
