//! Shrinks random ways to a lost update, among counters whose best schedule is known.

use std::collections::HashMap;

use fastrand::Rng;
use mc_core::shrink::{Edge, Finish, Graph, Outgoing, Route, retrace, shrink};
use mc_core::{Actor, StateId};

/// Each actor reads a counter and writes it back plus one, `rounds` times. It is a fault if all
/// have ended and the counter is too low.
struct Counters {
    rounds: u32,
    states: Vec<State>,
    ids: HashMap<State, StateId>,
    work: u64,
    /// The most bytes that the shrinker may hold.
    room: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    counter: u32,
    /// The moves made, and the value read.
    actors: Vec<(u32, u32)>,
}

impl Counters {
    fn new(actors: usize, rounds: u32) -> Self {
        let mut counters =
            Self { rounds, states: Vec::new(), ids: HashMap::new(), work: 0, room: usize::MAX };
        counters.id(State { counter: 0, actors: vec![(0, 0); actors] });
        counters
    }

    fn id(&mut self, state: State) -> StateId {
        *self.ids.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            StateId(self.states.len() as u32 - 1)
        })
    }

    fn failing_walk(&mut self, seed: u64) -> Vec<StateId> {
        let (mut random, mut path) = (Rng::with_seed(seed), vec![StateId(0)]);
        loop {
            let outgoing = self.outgoing(path[path.len() - 1], None);
            match random.choice(&outgoing.edges) {
                Some(edge) => path.push(edge.to),
                None if outgoing.finishes.is_empty() => path.truncate(1),
                None => return path,
            }
        }
    }

    fn assert_leads_to_the_fault(&mut self, route: &Route<Actor>) {
        let mut state = StateId(0);
        for hop in &route.hops {
            assert_eq!(hop.from, state);
            state = self.outgoing(state, Some(hop.by)).edges[0].to;
        }
        assert_eq!(state, route.last);
        assert_eq!(self.outgoing(state, None).finishes, [route.finish]);
    }
}

impl Graph for Counters {
    type Move = Actor;

    fn outgoing(&mut self, state: StateId, only: Option<Actor>) -> Outgoing<Actor> {
        let state = self.states[state.0 as usize].clone();
        let mut edges = Vec::new();
        for (actor, &(made, read)) in (0..).zip(&state.actors) {
            if made < 2 * self.rounds && only.is_none_or(|only| only == actor) {
                let mut next = state.clone();
                let is_read = made % 2 == 0;
                next.actors[usize::from(actor)] =
                    (made + 1, if is_read { state.counter } else { 0 });
                next.counter = if is_read { state.counter } else { read + 1 };
                edges.push(Edge { actor, by: actor, to: self.id(next) });
                self.work += 1000;
            }
        }
        let is_too_low = state.counter < self.rounds * state.actors.len() as u32;
        let is_faulty = only.is_none() && edges.is_empty() && is_too_low;
        Outgoing {
            enabled: edges.iter().map(|edge| edge.actor).collect(),
            finishes: if is_faulty { vec![Finish::Here] } else { Vec::new() },
            is_whole: only.is_none(),
            edges,
        }
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn is_out_of_budget(&mut self, bytes: usize) -> bool {
        bytes > self.room
    }
}

#[test]
fn one_preemption_is_left_also_where_no_exact_search_could_tell() {
    for (actors, rounds) in [(2, 1), (3, 2), (12, 6)] {
        for seed in 0..3 {
            let mut counters = Counters::new(actors, rounds);
            let path = counters.failing_walk(seed);
            let mut route = retrace(&mut counters, &path, Finish::Here);
            shrink(&mut counters, &mut route, 20_000_000);
            assert_eq!(route.preemptions.len(), 1, "{actors} actors, seed {seed}");
            counters.assert_leads_to_the_fault(&route);
        }
    }
}

#[test]
fn any_budget_is_kept_and_gives_a_route_that_is_no_worse() {
    let mut counters = Counters::new(6, 4);
    let path = counters.failing_walk(1);
    let unshrunk = retrace(&mut counters, &path, Finish::Here);
    assert!(unshrunk.hops.iter().map(|hop| hop.from).eq(path[..path.len() - 1].iter().copied()));
    for budget in [1, 30_000, 500_000] {
        let before = counters.work;
        let mut route = unshrunk.clone();
        shrink(&mut counters, &mut route, budget);
        assert!(counters.work - before <= budget + 30_000, "{budget}");
        assert!(route.preemptions.len() <= unshrunk.preemptions.len());
        counters.assert_leads_to_the_fault(&route);
    }
}

#[test]
fn a_graph_that_runs_out_of_memory_still_gets_a_route() {
    for room in [0, 20_000, 200_000] {
        let mut counters = Counters { room, ..Counters::new(12, 6) };
        let path = counters.failing_walk(1);
        let mut route = retrace(&mut counters, &path, Finish::Here);
        let before = counters.states.len();
        shrink(&mut counters, &mut route, u64::MAX);
        assert!(counters.states.len() - before <= 24 + room / 20, "{room}");
        counters.assert_leads_to_the_fault(&route);
    }
}
