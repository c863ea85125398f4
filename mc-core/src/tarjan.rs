//! Tarjan's algorithm for strongly connected components, without recursion.

use crate::model::StateId;

/// A depth-first search that pauses at each component. Its user keeps the position of each state
/// on the stack, in a vector or a map as suits the part of the graph that it covers.
#[derive(Default)]
pub(crate) struct Tarjan {
    /// The states whose component is still open, in the order met.
    stack: Vec<StateId>,
    path: Vec<Visit>,
}

/// Asks where one edge leads.
#[derive(Clone, Copy)]
pub(crate) struct Query {
    pub from: StateId,
    /// That of `from` on the stack.
    pub position: usize,
    /// Each state's edges are asked for in the order 0, 1, 2...
    pub edge: usize,
    /// The position that an unvisited target gets.
    pub next_position: usize,
}

pub(crate) enum Target {
    Unvisited(StateId),
    OnStack {
        position: usize,
    },
    /// In a finished component, or not part of the graph.
    Outside,
}

/// A state on the depth-first path.
#[derive(Clone, Copy)]
struct Visit {
    position: u32,
    next_edge: u32,
    /// The lowest position that it is known to reach.
    low: u32,
}

impl Tarjan {
    /// At worst.
    pub const BYTES_PER_STATE: usize = size_of::<StateId>() + size_of::<Visit>();

    /// Starts a search at the position 0, or goes down to a new state.
    pub fn enter(&mut self, state: StateId) {
        let position = self.stack.len() as u32;
        self.stack.push(state);
        self.path.push(Visit { position, next_edge: 0, low: position });
    }

    /// Goes on until a component is complete, and returns the position of its root. The component
    /// is the rest of the stack, and must be removed before the next call. `None` ends the search.
    ///
    /// `follow` gives `None` after the last edge of a state.
    #[inline]
    pub fn next_component<E>(
        &mut self,
        mut follow: impl FnMut(Query) -> Result<Option<Target>, E>,
    ) -> Result<Option<usize>, E> {
        while let Some(visit) = self.path.last_mut() {
            let (position, edge) = (visit.position as usize, visit.next_edge as usize);
            let (from, next_position) = (self.stack[position], self.stack.len());
            visit.next_edge += 1;
            match follow(Query { from, position, edge, next_position })? {
                Some(Target::Unvisited(state)) => self.enter(state),
                Some(Target::OnStack { position }) => visit.low = visit.low.min(position as u32),
                Some(Target::Outside) => {}
                None => {
                    let low = visit.low;
                    self.path.pop();
                    match self.path.last_mut() {
                        Some(parent) if low < position as u32 => parent.low = parent.low.min(low),
                        _ => return Ok(Some(position)),
                    }
                }
            }
        }
        Ok(None)
    }

    pub fn stack(&self) -> &[StateId] {
        &self.stack
    }

    pub fn remove_component(&mut self, root: usize) {
        self.stack.truncate(root);
    }

    /// Abandons the search.
    pub fn clear(&mut self) {
        self.stack.clear();
        self.path.clear();
    }

    pub fn memory(&self) -> usize {
        self.stack.capacity() * size_of::<StateId>() + self.path.capacity() * size_of::<Visit>()
    }
}
