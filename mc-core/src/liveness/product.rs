//! Runs the Büchi automata of temporal formulas over the graph of a pass.
//!
//! A node of the product is a state, and where one automaton is after reading it. Acceptance is
//! stated as fairness: a made-up actor is enabled everywhere, and can move only in accepting nodes.

use rustc_hash::FxHashMap;
use temporal::Automaton;

use super::components::{self, fair_components};
use super::graph::{Graph, Link};
use super::lasso::short_lasso;
use crate::model::{ActiveFormula, Actor, LtlCounterexample, StateId, Suffix};

const ACCEPTANCE: Actor = Actor::MAX - 1;

/// What the formulas see of the states.
#[derive(Default)]
pub(super) struct Formulas {
    /// By state, an index into `labels`. States are many, and their labels are few.
    label_ids: Vec<u32>,
    labels: Vec<Label>,
    known: FxHashMap<Label, u32>,
    /// Those that have been found broken.
    dismissed: Vec<&'static Automaton>,
    /// What the last product took for each expanded state.
    bytes_per_state: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Label {
    formulas: Box<[ActiveFormula]>,
    may_end: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    state: StateId,
    /// The index of a formula, and the state of its automaton. `None` while a later one is awaited.
    run: Option<(u32, temporal::State)>,
}

#[derive(Default)]
struct Product {
    graph: Graph,
    /// In breadth-first order, each with the index of the node that it was first reached from.
    nodes: Vec<(Node, u32)>,
    ids: FxHashMap<Node, StateId>,
}

impl Formulas {
    pub fn label(&mut self, state: StateId, formulas: &[ActiveFormula], may_end: bool) {
        let id = *self
            .known
            .entry(Label { formulas: formulas.into(), may_end })
            .or_insert_with_key(|label| {
                self.labels.push(label.clone());
                self.labels.len() as u32 - 1
            });
        self.label_ids.resize(self.label_ids.len().max(state.0 as usize + 1), 0);
        self.label_ids[state.0 as usize] = id;
    }

    pub fn dismiss(&mut self, formula: ActiveFormula) {
        self.dismissed.push(formula.automaton);
    }

    pub fn forget_states(&mut self) {
        *self = Self { dismissed: std::mem::take(&mut self.dismissed), ..Self::default() };
    }

    pub fn memory(&self, system: &Graph) -> usize {
        size_of_val(self.label_ids.as_slice()) + system.expanded() * self.bytes_per_state
    }

    /// A shortest counterexample that needs no cycle, or else one with a shortest stem.
    pub fn find_counterexample(
        &mut self,
        system: &Graph,
        root: StateId,
    ) -> Option<(LtlCounterexample, ActiveFormula)> {
        let mut product = Product::default();
        product.id_of(Node { state: root, run: None }, 0);
        let (mut links, mut enabled) = (Vec::new(), Vec::new());
        while let Some(&(node, _)) = product.nodes.get(product.graph.expanded()) {
            let id = StateId(product.graph.expanded() as u32);
            if let Some(suffix) = self.settles(node) {
                return Some(self.counterexample(system, &product.way_to(id), suffix, Vec::new()));
            }
            links.clear();
            for &Link { actor, state, is_transient, .. } in system.edges(node.state) {
                if system.is_expanded(state) {
                    self.for_each_next(node, state, |next| {
                        links.push(Link {
                            is_transient,
                            ..Link::new(actor, product.id_of(next, id.0))
                        });
                    });
                }
            }
            // Where no actor can move, this edge alone would make a fair cycle.
            if self.is_accepting(node) && !system.enabled(node.state).is_empty() {
                links.push(Link::new(ACCEPTANCE, id));
            }
            enabled.clear();
            enabled.extend(system.enabled(node.state).iter().chain(&[ACCEPTANCE]));
            // A formula must hold under endless requests too.
            enabled.retain(|&actor| actor != super::REQUESTER);
            product.graph.add(id, links.iter().copied(), &enabled);
        }
        self.bytes_per_state = product.memory().div_ceil(system.expanded());

        let lasso = short_lasso(&product.graph, &fair_components(&product.graph)?, StateId(0));
        let mut at = *lasso.stem.last().expect("a stem has a state");
        let (mut cycle, mut run) = (Vec::new(), Vec::new());
        for hop in lasso.cycle {
            let Link { actor, state: next, .. } = product.graph.edges(at)[hop];
            let (from, to) = (product.node(at).state, product.node(next).state);
            let mut edges = system.edges(from).iter();
            let is_same =
                |edge: &Link| edge.actor == actor && edge.state == to && !edge.is_transient;
            if let Some(position) = edges.position(is_same) {
                cycle.push(position);
                run.extend(product.node(at).run.map(|(_, state)| state));
            }
            at = next;
        }
        let stem: Vec<Node> = lasso.stem.iter().map(|&id| product.node(id)).collect();
        Some(self.counterexample(system, &stem, Suffix::Cycle(cycle), run))
    }

    fn label_of(&self, state: StateId) -> &Label {
        &self.labels[self.label_ids[state.0 as usize] as usize]
    }

    fn formula_of(&self, node: Node) -> Option<(ActiveFormula, temporal::State)> {
        node.run.map(|(formula, at)| (self.label_of(node.state).formulas[formula as usize], at))
    }

    fn is_accepting(&self, node: Node) -> bool {
        self.formula_of(node).is_some_and(|(formula, at)| formula.automaton.is_accepting(at))
    }

    /// How a formula is broken at this node without a cycle, if it is.
    fn settles(&self, node: Node) -> Option<Suffix> {
        let (ActiveFormula { automaton, letter }, at) = self.formula_of(node)?;
        if automaton.is_doomed(at) {
            return Some(Suffix::Any);
        }
        let may_end = self.label_of(node.state).may_end;
        (may_end && automaton.accepts_for_ever(at, letter)).then_some(Suffix::End)
    }

    fn for_each_next(&self, from: Node, state: StateId, mut visit: impl FnMut(Node)) {
        let formulas = &self.label_of(state).formulas;
        let (followed, at) = match from.run {
            Some((formula, at)) => (formula as usize..formula as usize + 1, at),
            None => {
                visit(Node { state, run: None });
                (self.label_of(from.state).formulas.len()..formulas.len(), Automaton::START)
            }
        };
        for index in followed {
            let ActiveFormula { automaton, letter } = formulas[index];
            if !self.dismissed.iter().any(|&it| std::ptr::eq(it, automaton)) {
                for next in automaton.successors(at, letter) {
                    visit(Node { state, run: Some((index as u32, next)) });
                }
            }
        }
    }

    fn counterexample(
        &self,
        system: &Graph,
        way: &[Node],
        suffix: Suffix,
        run: Vec<temporal::State>,
    ) -> (LtlCounterexample, ActiveFormula) {
        let hop = |pair: &[Node]| {
            let mut edges = system.edges(pair[0].state).iter();
            edges.position(|edge| edge.state == pair[1].state).expect("the product follows edges")
        };
        let last = way[way.len() - 1];
        let formula = last.run.expect("only a run of an automaton accepts").0 as usize;
        let counterexample =
            LtlCounterexample { stem: way.windows(2).map(hop).collect(), formula, suffix, run };
        (counterexample, self.label_of(last.state).formulas[formula])
    }
}

impl Product {
    fn id_of(&mut self, node: Node, parent: u32) -> StateId {
        *self.ids.entry(node).or_insert_with(|| {
            self.nodes.push((node, parent));
            StateId(self.nodes.len() as u32 - 1)
        })
    }

    fn node(&self, id: StateId) -> Node {
        self.nodes[id.0 as usize].0
    }

    fn way_to(&self, id: StateId) -> Vec<Node> {
        let parent = |id: &StateId| (id.0 != 0).then(|| StateId(self.nodes[id.0 as usize].1));
        let mut way: Vec<_> =
            std::iter::successors(Some(id), parent).map(|id| self.node(id)).collect();
        way.reverse();
        way
    }

    fn memory(&self) -> usize {
        let per_node = 3 * size_of::<(Node, u32)>() + components::BYTES_PER_STATE;
        self.graph.memory() + self.nodes.len() * per_node
    }
}
