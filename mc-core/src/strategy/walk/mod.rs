//! Runs one execution after another, and remembers none of them.

mod length;
mod local_search;

use std::cmp::Reverse;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use length::Length;
pub use local_search::LocalSearch;
use local_search::Neighbourhood;

use super::{Progress, Strategy};
use crate::explorer::{Explorer, Node, Stop};
use crate::model::{Actor, Model, Request, StateId, Successor};
use crate::scheduler::{Move, Scheduler};

#[derive(Clone, Copy, Debug)]
pub struct WalkLimits {
    /// The steps after which a walk is cut off, until executions turn out to be longer.
    pub steps: u32,
    /// The walks after which to give up.
    pub walks: Option<u64>,
}

pub struct Walk<S> {
    scheduler: S,
    rng: Rng,
    length: Length,
    walks: u64,
    max_walks: Option<u64>,
    local_search: Option<LocalSearch>,
    neighbourhood: Option<Neighbourhood>,
    /// The way here without its loops. Empty between walks.
    path: Vec<StateId>,
    /// For each state of this walk, its last place in `path`.
    places: FxHashMap<StateId, usize>,
    steps: u32,
    actors: Vec<Actor>,
    /// The living actors and their priorities, the highest first.
    ranks: Vec<(Actor, u64)>,
}

impl<S: Scheduler> Walk<S> {
    pub fn new(scheduler: S, limits: WalkLimits, seed: u64) -> Self {
        Self {
            scheduler,
            rng: Rng::with_seed(seed),
            length: Length::new(limits.steps),
            walks: 0,
            max_walks: limits.walks,
            local_search: None,
            neighbourhood: None,
            path: Vec::new(),
            places: FxHashMap::default(),
            steps: 0,
            actors: Vec::new(),
            ranks: Vec::new(),
        }
    }

    /// Now and then, stops to search all around the state at hand.
    pub fn with_local_search(self, local_search: LocalSearch) -> Self {
        Self { local_search: Some(local_search), ..self }
    }

    fn begin_walk<M: Model>(&mut self, explorer: &mut Explorer<'_, M>) -> Result<(), Stop> {
        explorer.forget_if_due()?;
        explorer.count_state()?;
        self.places.clear();
        self.steps = 0;
        self.arrive(explorer.root);
        self.scheduler.begin(self.length.typical(), &mut self.rng);
        Ok(())
    }

    /// Says whether the walk has been there before.
    fn arrive(&mut self, state: StateId) -> bool {
        let before = self.places.get(&state).copied();
        if let Some(place) = before.filter(|&place| self.path.get(place) == Some(&state)) {
            self.path.truncate(place);
        }
        self.places.insert(state, self.path.len());
        self.path.push(state);
        before.is_some()
    }

    /// Leaves in the explorer's expansion the moves to choose from, and maybe others.
    fn find_moves<M: Model>(&mut self, explorer: &mut Explorer<'_, M>) -> Result<(), Stop> {
        let node =
            Node { state: self.path[self.path.len() - 1], depth: self.path.len() as u32 - 1 };
        self.actors.clear();
        self.ranks.clear();
        // Only a whole expansion shows the model its races, deadlocks and rarer moves. This makes
        // one often enough to cost about as much as all the single steps.
        if !S::COMPARES_MOVES
            && let Some(model) = explorer.model.as_step()
        {
            model.actors(node.state, &mut self.actors);
        }
        if self.actors.len() > 2 && self.rng.usize(..self.actors.len()) >= 2 {
            let rank = |&actor: &Actor| (actor, self.scheduler.priority(actor, &mut self.rng));
            self.ranks.extend(self.actors.iter().map(rank));
            self.ranks.sort_unstable_by_key(|&(actor, priority)| (Reverse(priority), actor));
            for &(actor, _) in &self.ranks {
                if !explorer.step(node, actor, || self.path.clone())? {
                    break;
                }
                if !explorer.expansion.successors.is_empty() {
                    return Ok(());
                }
            }
        }
        let request = Request { wants_footprints: S::COMPARES_MOVES, ..Request::default() };
        explorer.expand(node, request, || self.path.clone())
    }

    fn choose(&mut self, successors: &[Successor]) -> Option<Successor> {
        let moves = successors.chunk_by(|a, b| a.actor == b.actor).max_by_key(|moves| {
            let known = self.ranks.iter().find(|rank| rank.0 == moves[0].actor);
            known.map_or_else(|| self.scheduler.priority(moves[0].actor, &mut self.rng), |it| it.1)
        })?;
        let own = || successors.iter().filter(|it| it.actor == moves[0].actor);
        own().nth(self.rng.usize(..own().count())).copied()
    }

    /// Says whether the walk goes on.
    fn take_step<M: Model>(&mut self, explorer: &mut Explorer<'_, M>) -> Result<bool, Stop> {
        self.find_moves(explorer)?;
        let is_too_deep = !explorer.budget().allows_depth(self.path.len() as u32);
        let chosen = self.choose(&explorer.expansion.successors).filter(|_| !is_too_deep);
        let Some(taken) = chosen else {
            self.length.ended(self.steps);
            return Ok(false);
        };
        if self.steps >= self.length.limit() {
            self.length.cut_off(self.places.len());
            return Ok(false);
        }
        explorer.count_state()?;
        self.steps += 1;
        let is_circling = self.arrive(taken.state);
        let as_move = |it: &Successor| Move { actor: it.actor, footprint: it.footprint };
        let possible = explorer.expansion.successors.iter().map(as_move);
        self.scheduler.moved(as_move(&taken), possible, is_circling);
        if let Some(search) = self.local_search.filter(|it| self.rng.f64() < it.probability) {
            self.neighbourhood = Some(Neighbourhood::new(&self.path, search.states));
        }
        Ok(true)
    }
}

impl<M: Model, S: Scheduler> Strategy<M> for Walk<S> {
    fn begin(&mut self) {
        self.path.clear();
        self.neighbourhood = None;
    }

    fn advance(&mut self, explorer: &mut Explorer<'_, M>) -> Result<Progress, Stop> {
        if let Some(neighbourhood) = &mut self.neighbourhood {
            if !neighbourhood.expand_next(&self.path, explorer)? {
                self.neighbourhood = None;
            }
        } else if self.path.is_empty() {
            if let Some(walks) = self.max_walks.filter(|&walks| self.walks >= walks) {
                return Ok(Progress::Ended(format!(
                    "reached the limit of {walks} walks (--walks)"
                )));
            }
            self.begin_walk(explorer)?;
        } else if !self.take_step(explorer)? {
            self.walks += 1;
            self.path.clear();
            // Walks under assumptions that are known to be wrong are wasted.
            explorer.check_assumptions()?;
        }
        Ok(Progress::Going)
    }

    fn memory(&self) -> usize {
        size_of_val(self.path.as_slice())
            + self.places.capacity() * size_of::<(StateId, usize)>()
            + self.neighbourhood.as_ref().map_or(0, Neighbourhood::memory)
    }

    fn stores_states(&self) -> bool {
        false
    }
}
