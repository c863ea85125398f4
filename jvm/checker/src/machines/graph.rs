//! The moves of a search as a graph, and the shortest sequences of events in it.

use std::collections::{BTreeMap, VecDeque};

use execution::ChartStep;
use explain::MachineReport;
use mc_core::StateId;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Graph {
    edges: FxHashSet<Edge>,
    /// Edges are many, and their lists of steps are few.
    labels: FxHashMap<Vec<ChartStep>, u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Edge {
    from: StateId,
    label: u32,
    /// `None` if the execution ends.
    to: Option<StateId>,
}

/// What is left of an edge.
#[derive(Clone, Copy)]
struct Rest<'a> {
    steps: &'a [ChartStep],
    to: Option<StateId>,
}

/// A sequence of events, as the last of them and the position of the sequence before.
#[derive(Clone, Copy)]
struct Sequence {
    last: Option<(usize, usize)>,
    length: usize,
}

impl Graph {
    pub fn add(&mut self, from: StateId, steps: &[ChartStep], to: Option<StateId>) {
        let label = self.labels.get(steps).copied().unwrap_or_else(|| {
            let label = self.labels.len() as u32;
            self.labels.insert(steps.to_vec(), label);
            label
        });
        self.edges.insert(Edge { from, label, to });
    }

    /// Includes what [`Graph::search`] takes.
    pub fn memory(&self) -> usize {
        const LABEL_BYTES: usize = 256;
        (self.edges.capacity() + 2 * self.edges.len()) * size_of::<Edge>()
            + self.labels.len() * LABEL_BYTES
    }

    /// Tells the report of each machine all that the graph reaches of it.
    pub fn search(&self, reports: &mut [MachineReport]) {
        let mut edges: Vec<Edge> = self.edges.iter().copied().collect();
        edges.sort_unstable();
        let mut labels = vec![&[][..]; self.labels.len()];
        self.labels.iter().for_each(|(steps, &label)| labels[label as usize] = steps);
        for (machine, report) in reports.iter_mut().enumerate() {
            Walk { edges: &edges, labels: &labels, machine }.search(report);
        }
    }
}

struct Walk<'a> {
    /// In order.
    edges: &'a [Edge],
    labels: &'a [&'a [ChartStep]],
    machine: usize,
}

impl<'a> Walk<'a> {
    /// Breadth first over sequences. Each takes all the states that it is the first to lead to, so
    /// the sequences come by length, and then in the order of their events.
    fn search(&self, report: &mut MachineReport) {
        let mut sequences = vec![Sequence { last: None, length: 0 }];
        let mut queue = VecDeque::from([(0, self.beginnings())]);
        let mut visited = FxHashSet::default();
        while let Some((position, last_steps)) = queue.pop_front() {
            let length = sequences[position].length;
            let mut pending = Vec::new();
            for Rest { steps, to } in last_steps {
                report.reach(&steps[0], length, || events_of(&sequences, position));
                pending.push(Rest { steps: &steps[1..], to });
            }
            let mut onward = BTreeMap::<usize, Vec<Rest<'a>>>::new();
            while let Some(Rest { steps, to }) = pending.pop() {
                if let Some(own) = steps.iter().position(|step| step.machine == self.machine) {
                    // Without an event, a new object of the machine begins.
                    if let Some(event) = steps[own].event {
                        onward.entry(event).or_default().push(Rest { steps: &steps[own..], to });
                    }
                } else if let Some(state) = to.filter(|&state| visited.insert(state)) {
                    pending.extend(self.out_of(state));
                }
            }
            for (event, rests) in onward {
                queue.push_back((sequences.len(), rests));
                sequences.push(Sequence { last: Some((event, position)), length: length + 1 });
            }
        }
    }

    /// Each starts with the step in which an object of the machine is made.
    fn beginnings(&self) -> Vec<Rest<'a>> {
        let mut beginnings = Vec::new();
        for Rest { steps, to } in self.edges.iter().map(|edge| self.whole(edge)) {
            let begins = |&at: &usize| (steps[at].machine, steps[at].event) == (self.machine, None);
            let starts = (0..steps.len()).filter(begins);
            beginnings.extend(starts.map(|at| Rest { steps: &steps[at..], to }));
        }
        beginnings
    }

    fn out_of(&self, state: StateId) -> impl Iterator<Item = Rest<'a>> {
        let onward = &self.edges[self.edges.partition_point(|edge| edge.from < state)..];
        onward.iter().take_while(move |edge| edge.from == state).map(|edge| self.whole(edge))
    }

    fn whole(&self, edge: &Edge) -> Rest<'a> {
        Rest { steps: self.labels[edge.label as usize], to: edge.to }
    }
}

fn events_of(sequences: &[Sequence], position: usize) -> Vec<usize> {
    let links =
        std::iter::successors(sequences[position].last, |&(_, before)| sequences[before].last);
    let mut events: Vec<usize> = links.map(|link| link.0).collect();
    events.reverse();
    events
}
