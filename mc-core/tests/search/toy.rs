//! A model that is a list of states, and checks what the search hands it.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use mc_core::strategy::{Bfs, Dfs, Frontier, RandomDfs, Sweep};
use mc_core::{
    ActiveFormula, Actor, Budget, Expansion, Forget, Fork, Guided, Halt, Liveness, Ltl,
    LtlCounterexample, Model, Options, Portfolio, Report, Request, StateId, Successor, Suffix,
    Window, search,
};

pub const BYTES_PER_EXPANSION: usize = 1000;

/// State 0 is the first.
#[derive(Clone, Default)]
pub struct Toy {
    pub states: Vec<State>,
    /// Given once, by `finish`.
    pub final_halt: Option<Halt>,
    /// Every state expanded so far, in order.
    pub expanded: Vec<u32>,
    /// What `watch` gives, each as its actors.
    pub windows: Vec<Vec<Actor>>,
    pub can_forget: bool,
    /// How many expansions take no memory any more.
    pub forgotten: usize,
    /// For each fork that has been absorbed, how many states it expanded.
    pub forks: Vec<usize>,
    /// The states whose fault or halt some fork has given.
    pub given: Option<Arc<Mutex<HashSet<StateId>>>>,
    /// That of a formula which is in force in every state but the first.
    pub automaton: Option<&'static temporal::Automaton>,
}

#[derive(Clone, Default)]
pub struct State {
    pub edges: Vec<Successor>,
    /// Enabled, though its move ends the execution.
    pub quitter: Option<Actor>,
    /// These two are given once.
    pub is_faulty: bool,
    pub halt: Option<Halt>,
    pub letter: temporal::Letter,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Found {
    Path(Vec<u32>),
    /// Always a fair one.
    Lasso {
        stem: Vec<u32>,
        cycle: Vec<u32>,
    },
    /// The states of the stem, then those of the cycle, which is fair.
    Ltl {
        states: Vec<u32>,
        suffix: Suffix,
    },
}

impl State {
    pub fn enabled(&self) -> Vec<Actor> {
        let mut actors: Vec<_> =
            self.edges.iter().map(|edge| edge.actor).chain(self.quitter).collect();
        actors.sort_unstable();
        actors.dedup();
        actors
    }
}

impl Toy {
    /// Each edge is `(from, actor, to)`.
    pub fn new(edges: impl IntoIterator<Item = (u32, Actor, u32)>) -> Self {
        let mut states = vec![State::default()];
        for (from, actor, to) in edges {
            states.resize(states.len().max(from.max(to) as usize + 1), State::default());
            states[from as usize].edges.push(Successor::new(actor, StateId(to)));
        }
        Self { states, ..Self::default() }
    }

    pub fn chain(states: u32) -> Self {
        Self::new((1..states).map(|state| (state - 1, 0, state)))
    }

    /// Actor 0 moves along a row, and actor 1 along a column.
    pub fn grid(side: u32) -> Self {
        let across = (0..side * side).filter(|at| at % side + 1 < side).map(|at| (at, 0, at + 1));
        Self::new(across.chain((side..side * side).map(|to| (to - side, 1, to))))
    }

    pub fn random(rng: &mut Rng, size: u32) -> Self {
        let edges = rng.u32(size..size * 3);
        Self::new((0..edges).map(|_| (rng.u32(..size), rng.u16(..3), rng.u32(..size))))
    }

    pub fn check(&mut self, frontier: Box<dyn Frontier>, budget: Budget) -> Report<Found> {
        search(self, sweep(frontier), &Options { budget, ..Options::default() })
    }

    /// By state: the length of a shortest path to it.
    pub fn distances(&self) -> Vec<Option<u32>> {
        let mut distances = vec![None; self.states.len()];
        distances[0] = Some(0);
        for distance in 0..self.states.len() as u32 {
            for (index, state) in self.states.iter().enumerate() {
                if distances[index] == Some(distance) {
                    for edge in &state.edges {
                        distances[edge.state.0 as usize].get_or_insert(distance + 1);
                    }
                }
            }
        }
        distances
    }

    fn state(&self, id: StateId) -> &State {
        &self.states[id.0 as usize]
    }

    fn checked_path(&self, path: &[StateId]) -> Vec<u32> {
        assert_eq!(path[0], StateId(0));
        for pair in path.windows(2) {
            assert!(self.state(pair[0]).edges.iter().any(|edge| edge.state == pair[1]));
        }
        path.iter().map(|state| state.0).collect()
    }
}

impl Model for Toy {
    type Fault = StateId;
    type Counterexample = Found;

    fn start(&mut self, out_of_budget: &dyn Fn(usize) -> Option<String>) -> Result<StateId, Halt> {
        out_of_budget(BYTES_PER_EXPANSION).map_or(Ok(StateId(0)), |why| Err(Halt::Incomplete(why)))
    }

    fn expand(
        &mut self,
        id: StateId,
        request: Request,
        expansion: &mut Expansion<StateId>,
    ) -> Result<(), Halt> {
        self.expanded.push(id.0);
        let state = &mut self.states[id.0 as usize];
        expansion.successors.extend(&state.edges);
        if let Some(Window(window)) = request.window {
            expansion.successors.retain(|it| self.windows[window as usize].contains(&it.actor));
        }
        expansion.enabled.extend(state.enabled());
        expansion.transitions += state.edges.len() as u32;
        expansion.may_end = state.edges.is_empty();
        let automaton = self.automaton.filter(|_| id.0 != 0);
        expansion
            .formulas
            .extend(automaton.map(|automaton| ActiveFormula { automaton, letter: state.letter }));
        if let Some(given) = &self.given {
            // Lets the workers interleave on a machine with few cores.
            if id.0.is_multiple_of(1024) {
                std::thread::yield_now();
            }
            if (state.is_faulty || state.halt.is_some()) && !given.lock().unwrap().insert(id) {
                return Ok(());
            }
        }
        expansion.faults.extend(std::mem::take(&mut state.is_faulty).then_some(id));
        state.halt.take().map_or(Ok(()), Err)
    }

    fn finish(&mut self) -> Result<(), Halt> {
        self.final_halt.take().map_or(Ok(()), Err)
    }

    fn explain(&mut self, path: &[StateId], fault: StateId) -> Found {
        assert_eq!(path.last(), Some(&fault));
        Found::Path(self.checked_path(path))
    }

    fn memory(&self) -> usize {
        (self.expanded.len() - self.forgotten) * BYTES_PER_EXPANSION
    }

    fn as_guided(&mut self) -> Option<&mut dyn Guided> {
        Some(self)
    }

    fn as_liveness(&mut self) -> Option<&mut dyn Liveness<Found>> {
        Some(self)
    }

    fn as_ltl(&mut self) -> Option<&mut dyn Ltl<Found>> {
        self.automaton.is_some().then_some(self)
    }

    fn as_forget(&mut self) -> Option<&mut dyn Forget> {
        self.can_forget.then_some(self)
    }
}

impl Guided for Toy {
    fn watch(&mut self, _: u64) -> Result<Vec<Window>, Halt> {
        Ok((0..self.windows.len() as u32).map(Window).collect())
    }
}

impl Liveness<Found> for Toy {
    fn explain_cycle(&mut self, stem: &[StateId], hops: &[usize]) -> Found {
        let home = *stem.last().unwrap();
        let (mut current, mut cycle) = (home, Vec::new());
        let (mut enabled, mut moved) = (Vec::new(), Vec::new());
        for &hop in hops {
            let edge = self.state(current).edges[hop];
            enabled.extend(self.state(current).enabled());
            moved.push(edge.actor);
            current = edge.state;
            cycle.push(current.0);
        }
        assert!(!hops.is_empty() && current == home, "it is no cycle");
        assert!(enabled.iter().all(|actor| moved.contains(actor)), "it is not fair");
        Found::Lasso { stem: self.checked_path(stem), cycle }
    }
}

impl Ltl<Found> for Toy {
    fn explain_ltl(&mut self, LtlCounterexample { stem, suffix, .. }: LtlCounterexample) -> Found {
        let mut path = vec![StateId(0)];
        for hop in stem {
            path.push(self.state(path[path.len() - 1]).edges[hop].state);
        }
        let mut states = self.checked_path(&path);
        if let Suffix::Cycle(hops) = &suffix
            && let Found::Lasso { cycle, .. } = self.explain_cycle(&path, hops)
        {
            states.extend(cycle);
        }
        Found::Ltl { states, suffix }
    }
}

impl Forget for Toy {
    fn forget(&mut self) -> StateId {
        self.forgotten = self.expanded.len();
        StateId(0)
    }

    fn fingerprint(&mut self, state: StateId) -> u64 {
        state.0.into()
    }
}

impl Fork for Toy {
    fn fork(&mut self) -> Self {
        self.given.get_or_insert_default();
        Self { expanded: Vec::new(), forgotten: 0, ..self.clone() }
    }

    fn absorb(&mut self, fork: Self) {
        self.forks.push(fork.expanded.len());
        self.expanded.extend(fork.expanded);
    }

    fn fork_bytes(&self) -> usize {
        0
    }
}

pub fn sweep(frontier: Box<dyn Frontier>) -> Portfolio<Toy> {
    Portfolio::of(Sweep::new(frontier))
}

pub fn frontiers(seed: u64) -> [Box<dyn Frontier>; 3] {
    [Box::new(Dfs::default()), Box::new(Bfs::default()), Box::new(RandomDfs::new(seed))]
}
