//! The edges and enabled actors of the expanded states.

use rustc_hash::FxHashMap;

use crate::model::{Actor, StateId, Successor};

#[derive(Default)]
pub(super) struct Graph {
    /// By state. One that is not expanded has no edges, and so lies on no cycle.
    rows: Vec<Row>,
    edges: Vec<Link>,
    /// States are many, and their sets of enabled actors are few.
    enabled_sets: Vec<Box<[Actor]>>,
    enabled_ids: FxHashMap<Box<[Actor]>, u32>,
    enabled_bytes: usize,
    expanded: usize,
}

/// What a cycle needs of a [`Successor`].
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub actor: Actor,
    pub state: StateId,
    pub contends: bool,
    pub is_transient: bool,
}

impl Link {
    pub fn new(actor: Actor, state: StateId) -> Self {
        Self { actor, state, contends: false, is_transient: false }
    }
}

impl From<&Successor> for Link {
    fn from(&Successor { actor, state, contends, is_transient, .. }: &Successor) -> Self {
        Self { actor, state, contends, is_transient }
    }
}

#[derive(Clone, Copy)]
struct Row {
    first_edge: usize,
    edges: u32,
    enabled: u32,
}

const NOT_EXPANDED: Row = Row { first_edge: 0, edges: 0, enabled: u32::MAX };

impl Graph {
    /// Does nothing if `state` was added before.
    pub fn add(&mut self, state: StateId, links: impl Iterator<Item = Link>, enabled: &[Actor]) {
        if self.is_expanded(state) {
            return;
        }
        let first_edge = self.edges.len();
        self.edges.extend(links);
        let links = &self.edges[first_edge..];
        let highest = links.iter().map(|edge| edge.state).fold(state, StateId::max);
        self.rows.resize(self.rows.len().max(highest.0 as usize + 1), NOT_EXPANDED);
        let edges = links.len() as u32;
        self.rows[state.0 as usize] = Row { first_edge, edges, enabled: self.intern(enabled) };
        self.expanded += 1;
    }

    pub fn is_expanded(&self, state: StateId) -> bool {
        self.row(state).enabled != NOT_EXPANDED.enabled
    }

    fn intern(&mut self, enabled: &[Actor]) -> u32 {
        if let Some(&id) = self.enabled_ids.get(enabled) {
            return id;
        }
        let id = self.enabled_sets.len() as u32;
        self.enabled_sets.push(enabled.into());
        self.enabled_ids.insert(enabled.into(), id);
        self.enabled_bytes += 2 * size_of_val(enabled) + 4 * size_of::<Box<[Actor]>>();
        id
    }

    fn row(&self, state: StateId) -> Row {
        self.rows.get(state.0 as usize).copied().unwrap_or(NOT_EXPANDED)
    }

    /// In the order of the state's expansion.
    pub fn edges(&self, state: StateId) -> &[Link] {
        let row = self.row(state);
        &self.edges[row.first_edge..][..row.edges as usize]
    }

    /// `state` must be expanded.
    pub fn enabled(&self, state: StateId) -> &[Actor] {
        &self.enabled_sets[self.row(state).enabled as usize]
    }

    pub fn has_contention(&self) -> bool {
        self.edges.iter().any(|edge| edge.contends)
    }

    pub fn expanded(&self) -> usize {
        self.expanded
    }

    /// Every state in the graph, expanded or not, has an id below this.
    pub fn id_limit(&self) -> usize {
        self.rows.len()
    }

    pub fn memory(&self) -> usize {
        size_of_val(self.rows.as_slice()) + size_of_val(self.edges.as_slice()) + self.enabled_bytes
    }
}
