//! Decides whether a state lies in a bottom strongly connected component: a set of states that an
//! execution, once inside, cycles through for ever.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use crate::model::StateId;
use crate::store::Column;
use crate::tarjan::{Query, Target, Tarjan};

/// The answers so far about one graph, whose edges must not change.
#[derive(Default)]
pub struct BottomComponents {
    /// By state. `Undecided` until a walk labels it.
    labels: Vec<InBottom>,
    tarjan: Tarjan,
    /// Those of the states of the current walk on its stack.
    positions: FxHashMap<StateId, usize>,
    /// By state: one more than the place in [`ANSWERS`] of the first answer that any fork gave.
    /// A walk cannot use these, as it relies on each component being labelled at once.
    agreed: Option<Arc<Column<AtomicU8>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    To {
        state: StateId,
        marked: bool,
    },
    /// Leaves the graph, so that its source lies in no bottom component.
    Exit,
}

/// Whether a state lies in a bottom component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InBottom {
    No,
    Yes {
        /// Some edge inside the component is marked.
        marked: bool,
    },
    /// The answer lies beyond the limit.
    Undecided,
}

const ANSWERS: [InBottom; 4] = [
    InBottom::No,
    InBottom::Yes { marked: false },
    InBottom::Yes { marked: true },
    InBottom::Undecided,
];

/// Why a walk ends before it has found a component.
enum Interruption<E> {
    WayOut,
    Limit,
    Failure(E),
}

impl BottomComponents {
    /// Whether `state` has an edge, and every state that it reaches leads back to it.
    ///
    /// `successor(state, n)` gives the n-th edge out of a state, or `None` after the last. For
    /// each state it is asked in the order 0, 1, 2..., and only as far as needed. At most `limit`
    /// states that no earlier call has decided are walked through.
    pub fn component<E>(
        &mut self,
        state: StateId,
        limit: usize,
        successor: &mut dyn FnMut(StateId, usize) -> Result<Option<Edge>, E>,
    ) -> Result<InBottom, E> {
        if let Some(answer) = self.agreed_answer(state) {
            return Ok(answer);
        }
        if label_of(&self.labels, state) == InBottom::Undecided && limit > 0 {
            let outcome = self.walk(state, limit, successor);
            // Clearing would cost each short walk the capacity that the longest has left.
            for state in self.tarjan.stack() {
                self.positions.remove(state);
            }
            self.tarjan.clear();
            outcome?;
        }
        let label = label_of(&self.labels, state);
        if let Some(agreed) = &self.agreed {
            let code = ANSWERS.iter().take_while(|&&answer| answer != label).count() as u8 + 1;
            let _ = agreed.at(state.0).compare_exchange(0, code, Relaxed, Relaxed);
        }
        Ok(self.agreed_answer(state).unwrap_or(label))
    }

    /// Takes note of states that are known to lie in no bottom component: those that are `true`.
    pub fn rule_out(&mut self, states: &[bool]) {
        self.labels.resize(self.labels.len().max(states.len()), InBottom::Undecided);
        for (label, _) in self.labels.iter_mut().zip(states).filter(|it| *it.1) {
            *label = InBottom::No;
        }
    }

    /// For another worker. Both give the same answers from now on, whatever their limits.
    pub fn fork(&mut self) -> Self {
        let agreed = self.agreed.get_or_insert_with(|| Arc::new(Column::sparse()));
        Self { labels: self.labels.clone(), agreed: Some(Arc::clone(agreed)), ..Self::default() }
    }

    fn agreed_answer(&self, state: StateId) -> Option<InBottom> {
        let code = self.agreed.as_ref()?.get(state.0)?.load(Relaxed);
        Some(ANSWERS[usize::from(code.checked_sub(1)?)])
    }

    /// Tarjan's algorithm, up to its first component, which is a bottom one. Until then every
    /// state met reaches the current one, so that a way out of that is a way out for them all.
    fn walk<E>(
        &mut self,
        start: StateId,
        limit: usize,
        successor: &mut dyn FnMut(StateId, usize) -> Result<Option<Edge>, E>,
    ) -> Result<(), E> {
        let Self { labels, tarjan, positions, .. } = self;
        let mut last_with_marked_edge = None;
        positions.insert(start, 0);
        tarjan.enter(start);
        let root = tarjan.next_component(|Query { from, position, edge, next_position }| {
            match successor(from, edge).map_err(Interruption::Failure)? {
                Some(Edge::To { state, marked })
                    if label_of(labels, state) == InBottom::Undecided =>
                {
                    if marked {
                        last_with_marked_edge = last_with_marked_edge.max(Some(position));
                    }
                    match positions.get(&state) {
                        Some(&position) => Ok(Some(Target::OnStack { position })),
                        None if next_position == limit => Err(Interruption::Limit),
                        None => {
                            positions.insert(state, next_position);
                            Ok(Some(Target::Unvisited(state)))
                        }
                    }
                }
                None if edge > 0 => Ok(None),
                // A component is labelled whole, so a labelled state of either kind is a way out.
                _ => Err(Interruption::WayOut),
            }
        });
        match root {
            Ok(root) => self.label_stack(root, last_with_marked_edge >= root),
            Err(Interruption::WayOut) => self.label_stack(None, false),
            Err(Interruption::Limit) => {}
            Err(Interruption::Failure(error)) => return Err(error),
        }
        Ok(())
    }

    /// The states from `root` on are a bottom component, and all others lie in none.
    fn label_stack(&mut self, root: Option<usize>, marked: bool) {
        for (position, state) in self.tarjan.stack().iter().enumerate() {
            let index = state.0 as usize;
            if index >= self.labels.len() {
                self.labels.resize(index + 1, InBottom::Undecided);
            }
            let is_inside = root.is_some_and(|root| position >= root);
            self.labels[index] = if is_inside { InBottom::Yes { marked } } else { InBottom::No };
        }
    }

    pub fn memory(&self) -> usize {
        size_of_val(self.labels.as_slice())
            + self.tarjan.memory()
            + self.positions.capacity() * size_of::<(StateId, usize)>()
    }
}

fn label_of(labels: &[InBottom], state: StateId) -> InBottom {
    labels.get(state.0 as usize).copied().unwrap_or(InBottom::Undecided)
}
