//! What has been seen of a maze, and what it has cost.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Finish, Hop, Junction, Maze, Route};
use crate::{Actor, StateId};

/// The work of finding a junction again, where that of a short transition is 1,000.
const WORK_OF_A_LOOK: u64 = 25;

type Known<M> = Rc<Junction<<M as Maze>::Move>>;

pub(super) struct Atlas<'a, M: Maze> {
    maze: &'a mut M,
    junctions: FxHashMap<(StateId, Option<Actor>), Known<M>>,
    looks: u64,
    limit: u64,
}

impl<'a, M: Maze> Atlas<'a, M> {
    pub fn new(maze: &'a mut M) -> Self {
        Self { maze, junctions: FxHashMap::default(), looks: 0, limit: 0 }
    }

    /// Allows this much work from now on.
    pub fn allow(&mut self, work: u64) {
        self.limit = self.work().saturating_add(work);
    }

    pub fn is_spent(&self) -> bool {
        self.work() >= self.limit
    }

    fn work(&self) -> u64 {
        self.maze.work() + self.looks * WORK_OF_A_LOOK
    }

    pub fn junction(&mut self, state: StateId, only: Option<Actor>) -> Known<M> {
        self.looks += 1;
        let known = [None, only].into_iter().find_map(|scope| self.junctions.get(&(state, scope)));
        if let Some(known) = known {
            return Rc::clone(known);
        }
        let junction = Rc::new(self.maze.junction(state, only));
        self.junctions.insert((state, only.filter(|_| !junction.is_whole)), Rc::clone(&junction));
        junction
    }

    /// Whether a move of `actor` in `state` takes over from one that could have gone on.
    pub fn preempts(&mut self, state: StateId, last: Option<Actor>, actor: Actor) -> bool {
        last.is_some_and(|last| {
            last != actor && self.junction(state, Some(last)).enabled.contains(&last)
        })
    }

    /// Takes an exit of `actor`, the last one if it has too few for `choice`. Says whether it has any.
    pub fn advance(&mut self, route: &mut Route<M::Move>, actor: Actor, choice: usize) -> bool {
        let junction = self.junction(route.last, Some(actor));
        let Some((choice, exit)) = junction.exits_of(actor).enumerate().take(choice + 1).last()
        else {
            return false;
        };
        self.count_preemption(route, actor);
        route.hops.push(Hop { from: route.last, actor, by: exit.by.clone(), choice });
        route.last = exit.to;
        true
    }

    pub fn finish(&mut self, mut route: Route<M::Move>, finish: Finish) -> Route<M::Move> {
        if let Finish::By(actor) = finish {
            self.count_preemption(&mut route, actor);
        }
        Route { finish, ..route }
    }

    pub fn route_along(&mut self, path: &[StateId], finish: Finish) -> Route<M::Move> {
        let mut route = Route::starting_at(path[0]);
        for &next in &path[1..] {
            let junction = self.junction(route.last, None);
            let leading_there = junction.exits.iter().filter(|exit| exit.to == next);
            let exit = leading_there.min_by_key(|exit| Some(exit.actor) != route.last_actor());
            let actor = exit.expect("an expansion repeats").actor;
            let choice = junction.exits_of(actor).take_while(|exit| exit.to != next).count();
            self.advance(&mut route, actor, choice);
        }
        self.finish(route, finish)
    }

    fn count_preemption(&mut self, route: &mut Route<M::Move>, actor: Actor) {
        if self.preempts(route.last, route.last_actor(), actor) {
            route.preemptions.push(route.hops.len());
        }
    }
}
