//! Random walks through stored states, for what needs those: local searches, cycles and
//! properties of states.

mod local_search;

use fastrand::Rng;
use rustc_hash::FxHashMap;

pub use local_search::LocalSearch;
use local_search::Neighbourhood;

use super::length::Length;
use super::{Progress, Strategy};
use crate::explorer::{Explorer, Node, Stop};
use crate::model::{Actor, Model, Request, StateId, Successor};

#[derive(Clone, Copy, Debug)]
pub struct WalkLimits {
    /// The steps after which a walk is cut off, until executions turn out to be longer.
    pub steps: u32,
    /// The walks after which to give up.
    pub walks: Option<u64>,
}

impl WalkLimits {
    /// Gives the reason to stop after so many walks, if there is one.
    pub(super) fn check_walks(self, walks: u64) -> Option<String> {
        let limit = self.walks.filter(|&limit| walks >= limit)?;
        Some(format!("reached the limit of {limit} walks (--walks)"))
    }
}

pub struct Walk {
    rng: Rng,
    length: Length,
    walks: u64,
    limits: WalkLimits,
    local_search: Option<LocalSearch>,
    neighbourhood: Option<Neighbourhood>,
    /// The way here without its loops. Empty between walks.
    path: Vec<StateId>,
    /// For each state of this walk, its last place in `path`.
    places: FxHashMap<StateId, usize>,
    steps: u32,
    actors: Vec<Actor>,
}

impl Walk {
    pub fn new(limits: WalkLimits, seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            length: Length::new(limits.steps),
            walks: 0,
            limits,
            local_search: None,
            neighbourhood: None,
            path: Vec::new(),
            places: FxHashMap::default(),
            steps: 0,
            actors: Vec::new(),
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

        Ok(())
    }

    fn arrive(&mut self, state: StateId) {
        let before = self.places.get(&state).copied();
        if let Some(place) = before.filter(|&place| self.path.get(place) == Some(&state)) {
            self.path.truncate(place);
        }
        self.places.insert(state, self.path.len());
        self.path.push(state);
    }

    /// Leaves in the explorer's expansion the moves to choose from, and maybe others.
    fn find_moves<M: Model>(&mut self, explorer: &mut Explorer<'_, M>) -> Result<(), Stop> {
        let node =
            Node { state: self.path[self.path.len() - 1], depth: self.path.len() as u32 - 1 };
        self.actors.clear();

        // Only a whole expansion shows the model its races, deadlocks and rarer moves. This makes
        // one often enough to cost about as much as all the single steps.
        if let Some(model) = explorer.model.as_step() {
            model.actors(node.state, &mut self.actors);
        }
        if self.actors.len() > 2 && self.rng.usize(..self.actors.len()) >= 2 {
            self.rng.shuffle(&mut self.actors);
            for &actor in &self.actors {
                if !explorer.step(node, actor, || self.path.clone())? {
                    break;
                }
                if !explorer.expansion.successors.is_empty() {
                    return Ok(());
                }
            }
        }
        explorer.expand(node, Request::default(), || self.path.clone())
    }

    fn choose(&mut self, successors: &[Successor]) -> Option<Successor> {
        let by_actor = successors.chunk_by(|a, b| a.actor == b.actor);
        let moves = by_actor.max_by_key(|_| self.rng.u64(..))?;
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
            explorer.stats.executions += u64::from(!is_too_deep);
            return Ok(false);
        };
        if self.steps >= self.length.limit() {
            self.length.cut_off(self.places.len());
            return Ok(false);
        }
        explorer.count_state()?;
        self.steps += 1;
        self.arrive(taken.state);
        if let Some(search) = self.local_search.filter(|it| self.rng.f64() < it.probability) {
            self.neighbourhood = Some(Neighbourhood::new(&self.path, search.states));
        }
        Ok(true)
    }
}

impl<M: Model> Strategy<M> for Walk {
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
            if let Some(reason) = self.limits.check_walks(self.walks) {
                return Ok(Progress::Ended(reason));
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
