//! Carries facts about past accesses along the edges of a graph, breadth first.

use std::collections::{BTreeMap, VecDeque};
use std::hash::Hash;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{END, Edge, Graph, Transition};
use crate::step::{Access, Step};

/// The visits between two questions whether to go on.
const VISITS_BETWEEN_QUESTIONS: usize = 1 << 12;

/// Something that holds of one access, on some path to a state.
pub(super) trait Fact: Clone + Eq + Hash {
    /// Says whether it still matters. `found` is told of an access that shows what is sought.
    fn follow(&mut self, thread: u16, step: &Step, found: impl FnMut(&Self, &Access)) -> bool;

    /// The same for the end of a transition.
    fn outlasts(&mut self, living: &[u16]) -> bool;

    /// Only a fact of the same family can cover it.
    fn family(&self) -> u32 {
        0
    }

    /// Whether it leads to all that the other does.
    fn covers(&self, other: &Self) -> bool;
}

/// A graph in a form that can be walked.
pub(super) struct Walk<'a> {
    pub transitions: Vec<&'a Transition>,
    /// By the state that they leave.
    pub edges: &'a [Edge],
    /// By state, the position of its first edge.
    firsts: Vec<u32>,
}

/// A fact in a state, with the edge that has led there and the visit before.
struct Visit {
    edge: u32,
    fact: u32,
    parent: Option<u32>,
}

/// What a transition makes of facts: those that are left, and what they find.
struct Effect<F> {
    facts: SmallVec<[u32; 1]>,
    found: Vec<(F, Access)>,
}

struct Facts<F> {
    all: Vec<F>,
    numbers: FxHashMap<F, u32>,
}

impl Graph {
    pub(super) fn walk(&mut self) -> Walk<'_> {
        self.edges.sort_unstable();
        self.edges.dedup();
        let mut transitions = Vec::from_iter(&self.transitions);
        transitions.sort_unstable_by_key(|it| it.1);
        let states = self.edges.last().map_or(0, |it| it.from + 1);
        let mut firsts = vec![0; states as usize + 1];
        self.edges.iter().for_each(|edge| firsts[edge.from as usize + 1] += 1);
        (1..firsts.len()).for_each(|state| firsts[state] += firsts[state - 1]);
        let transitions = transitions.into_iter().map(|it| it.0).collect();
        Walk { transitions, edges: &self.edges, firsts }
    }
}

impl Walk<'_> {
    /// Every access of every transition, with the thread that makes it.
    pub fn accesses(&self) -> impl Iterator<Item = (u16, &Access)> {
        self.transitions.iter().flat_map(|transition| {
            transition.steps.iter().filter_map(|step| match step {
                Step::Access(access) => Some((transition.thread, access)),
                _ => None,
            })
        })
    }

    /// The accesses that are not trusted, for each location where two threads make some.
    pub fn contested(&self) -> impl Iterator<Item = (u32, Vec<&Access>)> {
        let mut all = BTreeMap::<u32, Vec<_>>::new();
        for made in self.accesses().filter(|it| !it.1.is_trusted) {
            all.entry(made.1.location).or_default().push(made);
        }
        all.retain(|_, made| made.iter().any(|it| it.0 != made[0].0));
        all.into_iter().map(|(location, made)| (location, made.iter().map(|it| it.1).collect()))
    }

    /// Follows the facts that `begin` makes of the accesses of each transition, by its number.
    /// `found` gets each finding with a way to ask for the states from that access to the later one.
    /// `heed` is told now and then how many bytes this takes.
    pub fn spread<F: Fact, E>(
        &self,
        begin: impl Fn(u32, u16, &Access) -> Option<F>,
        mut found: impl FnMut(&F, &Access, &dyn Fn() -> Vec<u32>) -> ControlFlow<()>,
        heed: &mut impl FnMut(usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut facts = Facts { all: Vec::new(), numbers: FxHashMap::default() };
        let seeds = (0..).zip(&self.transitions).map(|(number, transition)| {
            let begun = transition.steps.iter().enumerate().filter_map(|(position, step)| {
                let Step::Access(access) = step else { return None };
                Some((begin(number, transition.thread, access)?, position + 1))
            });
            facts.effect(transition, begun)
        });
        let seeds = Vec::from_iter(seeds);
        let mut effects = FxHashMap::<(u32, u32), Effect<F>>::default();
        let mut known = FxHashMap::<(u32, u32), SmallVec<[u32; 2]>>::default();
        let (mut visits, mut next) = (Vec::<Visit>::new(), 0);
        let (mut edges, mut parent) = (0..self.edges.len() as u32, None);
        loop {
            for position in edges {
                let edge = self.edges[position as usize];
                let effect = match parent.map(|it: u32| visits[it as usize].fact) {
                    None => &seeds[edge.transition as usize],
                    Some(fact) => effects.entry((fact, edge.transition)).or_insert_with(|| {
                        let fact = facts.all[fact as usize].clone();
                        facts.effect(self.transitions[edge.transition as usize], [(fact, 0)])
                    }),
                };
                for (fact, access) in &effect.found {
                    if found(fact, access, &|| self.path(&visits, parent, edge)).is_break() {
                        return Ok(());
                    }
                }
                for &fact in effect.facts.iter().filter(|_| edge.to != END) {
                    let new = &facts.all[fact as usize];
                    let there = known.entry((edge.to, new.family())).or_default();
                    if !there.iter().any(|&it| it == fact || facts.all[it as usize].covers(new)) {
                        there.push(fact);
                        visits.push(Visit { edge: position, fact, parent });
                    }
                }
            }
            if next % VISITS_BETWEEN_QUESTIONS == 0 {
                heed(
                    visits.len() * 3 * size_of::<Visit>()
                        + effects.len() * size_of::<Effect<F>>()
                        + known.capacity() * size_of::<((u32, u32), SmallVec<[u32; 2]>)>(),
                )?;
            }
            let Some(visit) = visits.get(next) else { return Ok(()) };
            (edges, parent) =
                (self.edges_of(self.edges[visit.edge as usize].to), Some(next as u32));
            next += 1;
        }
    }

    /// The states of a shortest path, without the last.
    pub fn path_between(&self, root: u32, goal: u32) -> Option<Vec<u32>> {
        let (mut parents, mut queue) =
            (FxHashMap::from_iter([(root, root)]), VecDeque::from([root]));
        while let Some(state) = queue.pop_front().filter(|_| !parents.contains_key(&goal)) {
            for edge in self.edges_of(state).map(|it| self.edges[it as usize]) {
                parents.entry(edge.to).or_insert_with(|| {
                    queue.push_back(edge.to);
                    state
                });
            }
        }
        parents.get(&goal)?;
        let back = std::iter::successors(Some(goal), |it| (*it != root).then(|| parents[it]));
        let mut path = Vec::from_iter(back.skip(1));
        path.reverse();
        Some(path)
    }

    fn edges_of(&self, state: u32) -> std::ops::Range<u32> {
        match self.firsts.get(state as usize..).unwrap_or_default() {
            &[first, end, ..] => first..end,
            _ => 0..0,
        }
    }

    fn path(&self, visits: &[Visit], parent: Option<u32>, last: Edge) -> Vec<u32> {
        let chain = std::iter::successors(parent, |&it| visits[it as usize].parent);
        let earlier = chain.map(|it| self.edges[visits[it as usize].edge as usize].from);
        let mut path = Vec::from_iter([last.to, last.from].into_iter().chain(earlier));
        path.retain(|&it| it != END);
        path.reverse();
        path
    }
}

impl<F: Fact> Facts<F> {
    /// Each fact comes with the position of the first step that it is to follow.
    fn effect(
        &mut self,
        transition: &Transition,
        facts: impl IntoIterator<Item = (F, usize)>,
    ) -> Effect<F> {
        let mut effect = Effect { facts: SmallVec::new(), found: Vec::new() };
        for (mut fact, first) in facts {
            let mut note = |fact: &F, access: &Access| effect.found.push((fact.clone(), *access));
            let mut steps = transition.steps[first..].iter();
            if steps.all(|step| fact.follow(transition.thread, step, &mut note))
                && fact.outlasts(&transition.living)
            {
                effect.facts.push(*self.numbers.entry(fact).or_insert_with_key(|fact| {
                    self.all.push(fact.clone());
                    self.all.len() as u32 - 1
                }));
            }
        }
        effect
    }
}
