//! Depth first with one bit for each state, over and over with a larger table.

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Progress, Strategy};
use crate::explorer::{Explorer, Node, Stop};
use crate::model::{Model, Request, StateId};

/// A repeat that sets fewer than one bit in so many has hardly missed a state, and is the last.
const AMPLE_BITS_PER_STATE: u64 = 4096;

/// States that share a bit hide each other, which cuts a small table's search short in random
/// places. So it spreads over the whole space, and never proves anything.
pub struct Bitstate {
    bits: u64,
    growth: u64,
    rng: Rng,
    salt: u64,
    /// Empty between repeats.
    table: Vec<u64>,
    visited: u64,
    path: Vec<Hop>,
    /// The successors of the states on the path that are yet to be tried, the deepest last.
    pending: Vec<Hop>,
}

#[derive(Clone, Copy)]
struct Hop {
    node: Node,
    /// Its place among the successors of its parent, which outlasts its id.
    index: usize,
}

impl Bitstate {
    /// The first table has `bits` bits, and each further one `growth` times as many.
    pub fn new(bits: u64, growth: u64, seed: u64) -> Self {
        Self {
            bits: bits.max(1),
            growth: growth.max(2),
            rng: Rng::with_seed(seed),
            salt: 0,
            table: Vec::new(),
            visited: 0,
            path: Vec::new(),
            pending: Vec::new(),
        }
    }

    /// Says whether there is memory for the table.
    fn begin_repeat<M: Model>(&mut self, explorer: &mut Explorer<'_, M>) -> Result<bool, Stop> {
        let words = usize::try_from(self.bits.div_ceil(64)).unwrap_or(usize::MAX);
        let fits = explorer.budget().max_memory.is_none_or(|bytes| words <= bytes / 8);
        if !fits || self.table.try_reserve_exact(words).is_err() {
            return Ok(false);
        }
        explorer.forget_if_due()?;
        self.table.resize(words, 0);
        (self.salt, self.visited) = (self.rng.u64(..), 0);
        self.pending = vec![Hop { node: Node { state: explorer.root, depth: 0 }, index: 0 }];
        Ok(true)
    }

    fn end_repeat(&mut self) -> Progress {
        self.table = Vec::new();
        if self.bits / AMPLE_BITS_PER_STATE >= self.visited {
            let bits = self.bits;
            return Progress::Ended(format!(
                "bitstate may take two states for one, though that is rare with its {bits} bits"
            ));
        }
        self.bits = self.bits.saturating_mul(self.growth);
        Progress::Going
    }

    /// Sets the bit of a state, and says whether it was clear.
    fn mark(&mut self, fingerprint: u64) -> bool {
        let bit = xxh3_64_with_seed(&fingerprint.to_le_bytes(), self.salt) % self.bits;
        let (word, mask) = (&mut self.table[(bit / 64) as usize], 1 << (bit % 64));
        std::mem::replace(word, *word | mask) & mask == 0
    }

    fn visit<M: Model>(&mut self, hop: Hop, explorer: &mut Explorer<'_, M>) -> Result<(), Stop> {
        explorer.count_state()?;
        self.visited += 1;
        self.path.truncate(hop.node.depth as usize);
        self.path.push(hop);
        explorer.expand(hop.node, Request::default(), || states_of(&self.path))?;
        if explorer.budget().allows_depth(hop.node.depth + 1) {
            let (first, successors) = (self.pending.len(), explorer.expansion.successors.iter());
            let hops =
                successors.enumerate().map(|(index, it)| Hop { node: hop.node.child(it), index });
            self.pending.extend(hops);
            self.rng.shuffle(&mut self.pending[first..]);
        }
        Ok(())
    }

    /// Finds the new ids of the path and of what is pending, after the model has dropped them.
    fn retrace<M: Model>(&mut self, explorer: &mut Explorer<'_, M>) -> Result<(), Stop> {
        self.path[0].node.state = explorer.root;
        let mut pending = std::mem::take(&mut self.pending).into_iter().peekable();
        for depth in 0..self.path.len() {
            explorer.expand(self.path[depth].node, Request::default(), || {
                states_of(&self.path[..=depth])
            })?;
            let renew = |hop: Hop| {
                let state = explorer.expansion.successors.get(hop.index)?.state;
                Some(Hop { node: Node { state, ..hop.node }, ..hop })
            };
            while let Some(hop) = pending.next_if(|hop| hop.node.depth as usize == depth + 1) {
                self.pending.extend(renew(hop));
            }
            match self.path.get(depth + 1).copied().and_then(renew) {
                Some(hop) => self.path[depth + 1] = hop,
                None => break,
            }
        }
        explorer.keep_states();
        Ok(())
    }
}

fn states_of(path: &[Hop]) -> Vec<StateId> {
    path.iter().map(|hop| hop.node.state).collect()
}

impl<M: Model> Strategy<M> for Bitstate {
    fn begin(&mut self) {
        self.table = Vec::new();
    }

    fn advance(&mut self, explorer: &mut Explorer<'_, M>) -> Result<Progress, Stop> {
        if self.table.is_empty() && !self.begin_repeat(explorer)? {
            let bits = self.bits;
            return Ok(Progress::Ended(format!("{bits} bits do not fit in memory (--max-memory)")));
        }
        while let Some(hop) = self.pending.pop() {
            let fingerprint = explorer.model.as_forget().map(|it| it.fingerprint(hop.node.state));
            if !self.mark(fingerprint.unwrap_or(hop.node.state.0.into())) {
                continue;
            }
            self.visit(hop, explorer)?;
            // An id stands in for a missing fingerprint, and must then last for the whole repeat.
            if fingerprint.is_some()
                && self.visited.is_multiple_of(256)
                && explorer.forget_if_due()?
            {
                self.retrace(explorer)?;
            }
            return Ok(Progress::Going);
        }
        Ok(self.end_repeat())
    }

    fn memory(&self) -> usize {
        size_of_val(self.table.as_slice())
            + (self.path.len() + self.pending.len()) * size_of::<Hop>()
    }

    fn stores_states(&self) -> bool {
        false
    }
}
