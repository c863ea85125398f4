//! Local search: changes the order in which a route lets actors run, and keeps each change that
//! still reaches the fault and costs less.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::{Cost, Finish, Graph, Outgoing, Route};
use crate::model::{Actor, StateId};

/// A route without its states, which stays meaningful when it is changed.
#[derive(Clone, PartialEq)]
struct Plan {
    stretches: Vec<Stretch>,
    /// For each actor, which edge it takes at each of its moves.
    choices: BTreeMap<Actor, Vec<usize>>,
}

/// The actor runs until it has made `until` moves in all, or cannot move. So what a stretch leaves
/// undone falls to the actor's next one.
#[derive(Clone, Copy, PartialEq)]
struct Stretch {
    actor: Actor,
    until: usize,
}

enum Change {
    DropActor(Actor),
    NeverPreempt(Actor),
    Drop(Range<usize>),
    /// These stretches go on for as long as they can.
    Prolong(Range<usize>),
    /// The stretch takes in the next one of its actor.
    Merge(usize),
    SwapWithNext(usize),
}

/// Says whether it has changed the route.
pub(super) fn improve<M: Graph>(cache: &mut Cache<'_, M>, best: &mut Route<M::Move>) -> bool {
    let unlooped = without_loops(cache, best).filter(|it| it.cost() < best.cost());
    let mut has_gained = unlooped.map(|route| *best = route).is_some();
    // Doing without a preemption may mean that some actor has to run to its end.
    let longest = 2 * best.hops.len() + 100;
    let mut search = Search { cache, plan: Plan::of(best), best, longest };
    loop {
        let before = search.rank();
        search.round();
        if search.rank() == before {
            return has_gained;
        }
        has_gained = true;
    }
}

struct Search<'a, 'b, M: Graph> {
    cache: &'a mut Cache<'b, M>,
    best: &'a mut Route<M::Move>,
    plan: Plan,
    longest: usize,
}

impl<M: Graph> Search<'_, '_, M> {
    /// Tries the large changes before the small ones.
    fn round(&mut self) {
        let actors: Vec<Actor> = self.plan.choices.keys().copied().collect();
        for change in [Change::DropActor, Change::NeverPreempt] {
            actors.iter().for_each(|&actor| _ = self.attempt(change(actor)));
        }
        let mut size = self.plan.stretches.len();
        while size > 0 {
            let mut start = 0;
            while start < self.plan.stretches.len() && !self.cache.is_spent() {
                let part = start..self.plan.stretches.len().min(start + size);
                let has_gained = self.attempt(Change::Drop(part.clone()))
                    || self.attempt(Change::Prolong(part))
                    || size == 1
                        && (self.attempt(Change::Merge(start))
                            || self.attempt(Change::SwapWithNext(start)));
                start += if has_gained { 0 } else { size };
            }
            size /= 2;
        }
    }

    /// Fewer switches are easier to read, and open the way to further gains.
    fn rank(&self) -> (Cost, usize) {
        (self.best.cost(), self.plan.stretches.len())
    }

    fn attempt(&mut self, change: Change) -> bool {
        if self.cache.is_spent() {
            return false;
        }
        // Copying and comparing a long plan takes time, even if it then fails at its first move.
        self.cache.charge(self.plan.stretches.len() + self.best.hops.len());
        let changed = self.plan.with(change);
        let Some(route) = (changed != self.plan).then(|| self.follow(&changed)).flatten() else {
            return false;
        };
        let plan = Plan::of(&route);
        let is_better =
            (route.cost(), plan.stretches.len()) < self.rank() && !self.cache.is_cut_short();
        if is_better {
            (*self.best, self.plan) = (route, plan);
        }
        is_better
    }

    /// Follows a plan, and after its end goes on without preemptions.
    fn follow(&mut self, plan: &Plan) -> Option<Route<M::Move>> {
        let mut route = Route::starting_at(self.best.hops.first()?.from);
        let mut made = FxHashMap::<Actor, usize>::default();
        let mut stretches = plan.stretches.iter().peekable();
        while !self.cache.is_spent()
            && route.hops.len() < self.longest
            && route.preemptions.len() <= self.best.preemptions.len()
        {
            let is_done = |it: &&Stretch| made.get(&it.actor).is_some_and(|&made| made >= it.until);
            while stretches.next_if(is_done).is_some() {}
            let planned = stretches.peek().map(|stretch| stretch.actor);
            let outgoing = self.cache.outgoing(route.last, planned);
            let actor = planned.or_else(|| self.unplanned(&outgoing, route.last_actor()));
            let is_due = |it: &&Finish| **it == Finish::Here || Some(**it) == actor.map(Finish::By);
            if let Some(&finish) = outgoing.finishes.iter().find(is_due) {
                return Some(self.cache.finish(route, finish));
            }
            let actor = actor?;
            let made = made.entry(actor).or_default();
            let choice = plan.choices.get(&actor).and_then(|choices| choices.get(*made));
            if self.cache.advance(&mut route, actor, choice.copied().unwrap_or(0)) {
                *made += 1;
            } else {
                stretches.next()?;
                // An actor that blocks may have closed a cycle, which only a whole expansion can
                // tell.
                self.cache.outgoing(route.last, None);
            }
        }
        None
    }

    fn unplanned(&self, outgoing: &Outgoing<M::Move>, last: Option<Actor>) -> Option<Actor> {
        let is_finishing = |actor: &Actor| outgoing.finishes.contains(&Finish::By(*actor));
        let leads_on = |actor: &Actor| is_finishing(actor) || outgoing.edges_of(*actor).count() > 0;
        let able = outgoing.enabled.iter().copied().filter(leads_on);
        able.min_by_key(|&actor| (Some(actor) != last, Finish::By(actor) != self.best.finish))
    }
}

impl Plan {
    fn of<Move>(route: &Route<Move>) -> Self {
        let mut plan = Self { stretches: Vec::new(), choices: BTreeMap::new() };
        let finisher = if let Finish::By(actor) = route.finish { Some((actor, 0)) } else { None };
        for (actor, choice) in route.hops.iter().map(|hop| (hop.actor, hop.choice)).chain(finisher)
        {
            let choices = plan.choices.entry(actor).or_default();
            choices.push(choice);
            plan.stretches.pop_if(|stretch| stretch.actor == actor);
            plan.stretches.push(Stretch { actor, until: choices.len() });
        }
        plan
    }

    fn with(&self, change: Change) -> Self {
        let mut plan = self.clone();
        let stretches = &mut plan.stretches;
        let prolong = |stretch: &mut Stretch| stretch.until = usize::MAX;
        match change {
            Change::DropActor(actor) => stretches.retain(|stretch| stretch.actor != actor),
            Change::NeverPreempt(actor) => {
                stretches.iter_mut().filter(|stretch| stretch.actor == actor).for_each(prolong);
            }
            Change::Drop(part) => drop(stretches.drain(part)),
            Change::Prolong(part) => stretches[part].iter_mut().for_each(prolong),
            Change::Merge(at) => {
                if let [stretch, later @ ..] = &mut stretches[at..]
                    && let Some(next) = later.iter().find(|next| next.actor == stretch.actor)
                {
                    stretch.until = next.until;
                }
            }
            Change::SwapWithNext(at) => {
                if let [stretch, next, ..] = &mut stretches[at..] {
                    std::mem::swap(stretch, next);
                }
            }
        }
        plan
    }
}

/// The route without what lies between two visits to one state, if it has any such.
fn without_loops<M: Graph>(
    cache: &mut Cache<'_, M>,
    route: &Route<M::Move>,
) -> Option<Route<M::Move>> {
    let states: Vec<StateId> = route.hops.iter().map(|hop| hop.from).chain([route.last]).collect();
    let last_visits: FxHashMap<StateId, usize> = states.iter().copied().zip(0..).collect();
    if last_visits.len() == states.len() {
        return None;
    }
    let mut unlooped = Route::starting_at(states[0]);
    while let Some(&next) = states.get(last_visits[&unlooped.last] + 1) {
        if !cache.advance_to(&mut unlooped, next) || cache.is_cut_short() {
            return None;
        }
    }
    Some(cache.finish(unlooped, route.finish))
}
