//! Finds a simpler way to break a temporal formula.
//!
//! Another way to the same state may keep the formula. So the shrinker works on the product of the
//! system with the formula's automaton, which is made deterministic so that each edge stays one.

use rustc_hash::FxHashMap;
use temporal::{Automaton, State};

use super::{Edge, Finish, Graph, Hop, Outgoing, Route, retrace, shrink};
use crate::model::{ActiveFormula, Actor, StateId};

/// A graph whose states tell the truth of formulas.
pub trait Labelled: Graph {
    /// For the state that was last expanded as a whole: its formulas, and whether it may be the last.
    fn label(&self) -> (&[ActiveFormula], bool);
}

/// How the formula is to be broken.
pub enum Breach {
    /// Whatever follows.
    Any,
    /// The execution ends.
    End,
    /// It goes on round a cycle, whose states come each with where the automaton has to be.
    Cycle(Vec<(StateId, State)>),
}

/// A way that breaks the formula.
pub struct Stem<Move> {
    pub route: Route<Move>,
    /// At which of its states it enters the cycle.
    pub entry: usize,
}

/// A state, and where the automaton may be before it reads that.
type Node = (StateId, Vec<State>);

struct Product<'a, G> {
    system: &'a mut G,
    /// Which of a state's formulas it is, and its automaton.
    formula: (usize, &'static Automaton),
    breach: &'a Breach,
    nodes: Vec<Node>,
    ids: FxHashMap<Node, StateId>,
    /// For each node that breaks the formula, its place on the cycle.
    entries: FxHashMap<StateId, usize>,
}

/// The simplest way that this much `work` finds. `path` breaks the formula of this index.
pub fn shrink_stem<G: Labelled>(
    system: &mut G,
    path: &[StateId],
    formula: usize,
    breach: &Breach,
    work: u64,
) -> Option<Stem<G::Move>> {
    system.outgoing(*path.last()?, None);
    let formula = (formula, system.label().0.get(formula)?.automaton);
    let (nodes, ids, entries) = Default::default();
    let mut product = Product { system, formula, breach, nodes, ids, entries };
    let mut way = vec![product.id_of((path[0], vec![Automaton::START]))];
    for &state in &path[1..] {
        let edges = product.outgoing(way[way.len() - 1], None).edges;
        // An expansion that the budget has cut short may lack it.
        way.push(edges.iter().map(|it| it.to).find(|&it| product.state_of(it) == state)?);
    }
    product.outgoing(way[way.len() - 1], None);
    if product.is_out_of_budget(0) {
        return None;
    }
    let mut route = retrace(&mut product, &way, Finish::Here);
    shrink(&mut product, &mut route, work);
    let entry = *product.entries.get(&route.last)?;
    let real = |hop: Hop<G::Move>| Hop { from: product.state_of(hop.from), ..hop };
    let hops = route.hops.into_iter().map(real).collect();
    Some(Stem { route: Route { hops, last: product.state_of(route.last), ..route }, entry })
}

impl<G: Labelled> Product<'_, G> {
    fn id_of(&mut self, node: Node) -> StateId {
        *self.ids.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            StateId(self.nodes.len() as u32 - 1)
        })
    }

    fn state_of(&self, id: StateId) -> StateId {
        self.nodes[id.0 as usize].0
    }

    /// Where the automaton may be after the state that has just been expanded, and the entry if
    /// that breaks the formula.
    fn read(&self, (state, before): &Node) -> (Vec<State>, Option<usize>) {
        let ((index, automaton), (formulas, may_end)) = (self.formula, self.system.label());
        let letter = match formulas.get(index) {
            None => return (before.clone(), None),
            Some(other) if !std::ptr::eq(other.automaton, automaton) => return (Vec::new(), None),
            Some(formula) => formula.letter,
        };
        let mut after: Vec<_> =
            before.iter().flat_map(|&it| automaton.successors(it, letter)).collect();
        after.sort_unstable();
        after.dedup();
        let entry = match self.breach {
            Breach::Any => after.iter().any(|&it| automaton.is_doomed(it)).then_some(0),
            Breach::End => (may_end
                && after.iter().any(|&it| automaton.accepts_for_ever(it, letter)))
            .then_some(0),
            Breach::Cycle(cycle) => {
                cycle.iter().position(|(on, run)| on == state && after.contains(run))
            }
        };
        (after, entry)
    }
}

impl<G: Labelled> Graph for Product<'_, G> {
    type Move = G::Move;

    fn outgoing(&mut self, id: StateId, _only: Option<Actor>) -> Outgoing<G::Move> {
        let node = self.nodes[id.0 as usize].clone();
        let Outgoing { edges, enabled, .. } = self.system.outgoing(node.0, None);
        let (after, entry) = self.read(&node);
        self.entries.extend(entry.map(|entry| (id, entry)));
        let edge = |edge: Edge<G::Move>| Edge { to: self.id_of((edge.to, after.clone())), ..edge };
        let finishes = Vec::from_iter(entry.map(|_| Finish::Here));
        Outgoing { edges: edges.into_iter().map(edge).collect(), enabled, finishes, is_whole: true }
    }

    fn work(&self) -> u64 {
        self.system.work()
    }

    fn is_out_of_budget(&mut self, bytes: usize) -> bool {
        self.system.is_out_of_budget(bytes + 4 * size_of_val(self.nodes.as_slice()))
    }
}
