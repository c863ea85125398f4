//! Decides whether a state lies in a bottom strongly connected component: a set of states that an
//! execution, once inside, cycles through for ever.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use crate::StateId;
use crate::store::Column;

/// The answers so far about one graph, whose edges must not change.
#[derive(Default)]
pub struct Traps {
    /// By state. `Undecided` until a walk labels it.
    labels: Vec<Trapped>,
    /// The states of the current walk, in the order met, and the place of each in that order.
    met: Vec<StateId>,
    places: FxHashMap<StateId, usize>,
    path: Vec<Visit>,
    /// By state: one more than the place in [`ANSWERS`] of the first answer that any fork gave.
    /// A walk cannot use these, as it relies on each trap being labelled at once.
    agreed: Option<Arc<Column<AtomicU8>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    To {
        state: StateId,
        marked: bool,
    },
    /// Leaves the graph, so that its source is not trapped.
    Exit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trapped {
    No,
    Yes {
        /// Some edge inside the component is marked.
        marked: bool,
    },
    /// The answer lies beyond the limit.
    Undecided,
}

const ANSWERS: [Trapped; 4] = [
    Trapped::No,
    Trapped::Yes { marked: false },
    Trapped::Yes { marked: true },
    Trapped::Undecided,
];

/// A state on the depth-first path.
struct Visit {
    place: usize,
    /// The earliest place that it is known to reach.
    low: usize,
    /// How many of its edges were asked for.
    edges: usize,
}

impl Traps {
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
    ) -> Result<Trapped, E> {
        if let Some(answer) = self.agreed_answer(state) {
            return Ok(answer);
        }
        if self.label(state) == Trapped::Undecided && limit > 0 {
            let outcome = self.walk(state, limit, successor);
            self.path.clear();
            // Clearing would cost each short walk the capacity that the longest has left.
            for state in self.met.drain(..) {
                self.places.remove(&state);
            }
            outcome?;
        }
        let label = self.label(state);
        if let Some(agreed) = &self.agreed {
            let code = ANSWERS.iter().take_while(|&&answer| answer != label).count() as u8 + 1;
            let _ = agreed.at(state.0).compare_exchange(0, code, Relaxed, Relaxed);
        }
        Ok(self.agreed_answer(state).unwrap_or(label))
    }

    /// For another worker. Both give the same answers from now on, whatever their limits.
    pub fn fork(&mut self) -> Self {
        let agreed = self.agreed.get_or_insert_with(|| Arc::new(Column::sparse()));
        Self { labels: self.labels.clone(), agreed: Some(Arc::clone(agreed)), ..Self::default() }
    }

    fn agreed_answer(&self, state: StateId) -> Option<Trapped> {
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
        let mut last_with_marked_edge = None;
        self.enter(start);
        let first_trapped = loop {
            let Visit { place, mut low, edges } = self.path.pop().expect("the start ends the walk");
            match successor(self.met[place], edges)? {
                Some(Edge::To { state, marked }) if self.label(state) == Trapped::Undecided => {
                    if marked {
                        last_with_marked_edge = last_with_marked_edge.max(Some(place));
                    }
                    let known = self.places.get(&state).copied();
                    low = low.min(known.unwrap_or(low));
                    self.path.push(Visit { place, low, edges: edges + 1 });
                    match known {
                        Some(_) => {}
                        None if self.met.len() == limit => return Ok(()),
                        None => self.enter(state),
                    }
                }
                // A trap is labelled whole, so a labelled state of either kind is a way out.
                Some(_) => break self.met.len(),
                None if edges == 0 => break self.met.len(),
                None => match self.path.last_mut() {
                    Some(parent) if low < place => parent.low = parent.low.min(low),
                    _ => break place,
                },
            }
        };
        self.label_met(first_trapped, last_with_marked_edge >= Some(first_trapped));
        Ok(())
    }

    fn enter(&mut self, state: StateId) {
        let place = self.met.len();
        self.met.push(state);
        self.places.insert(state, place);
        self.path.push(Visit { place, low: place, edges: 0 });
    }

    fn label_met(&mut self, first_trapped: usize, marked: bool) {
        for (place, state) in self.met.iter().enumerate() {
            let index = state.0 as usize;
            if index >= self.labels.len() {
                self.labels.resize(index + 1, Trapped::Undecided);
            }
            self.labels[index] =
                if place < first_trapped { Trapped::No } else { Trapped::Yes { marked } };
        }
    }

    fn label(&self, state: StateId) -> Trapped {
        self.labels.get(state.0 as usize).copied().unwrap_or(Trapped::Undecided)
    }

    pub fn memory(&self) -> usize {
        size_of_val(self.labels.as_slice())
            + self.met.capacity() * size_of::<StateId>()
            + self.places.capacity() * size_of::<(StateId, usize)>()
            + self.path.capacity() * size_of::<Visit>()
    }
}
