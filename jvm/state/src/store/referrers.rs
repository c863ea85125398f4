//! Knows who points to each anchored object of the loaded state.
//!
//! An object's address names one such link, so only the others are listed. Most steps never ask,
//! so a restore only notes which lists are out of date.

use vm::Ref;

use super::NONE;

#[derive(Clone, Default)]
pub(super) struct Referrers {
    by_address: Vec<Lists>,
    edges: Vec<Edge>,
    free_edges: Vec<u32>,
    /// The objects that have been loaded or removed since their edges were entered.
    stale: Vec<Ref>,
}

/// The first edge into an object and the first out of it, or `NONE`.
#[derive(Clone, Copy)]
struct Lists {
    incoming: u32,
    outgoing: u32,
    is_stale: bool,
}

#[derive(Clone, Copy)]
struct Edge {
    holder: Ref,
    target: Ref,
    /// Among those into the target.
    previous: u32,
    next: u32,
    /// The next out of the holder.
    sibling: u32,
}

impl Referrers {
    #[inline]
    pub fn outdate(&mut self, holder: Ref) {
        if !std::mem::replace(&mut self.lists(holder).is_stale, true) {
            self.stale.push(holder);
        }
    }

    /// Removes the edges of an object that is out of date. The caller is to add its new ones.
    pub fn take_stale(&mut self) -> Option<Ref> {
        let holder = self.stale.pop()?;
        let lists = self.lists(holder);
        lists.is_stale = false;
        let mut edge = std::mem::replace(&mut lists.outgoing, NONE);
        while edge != NONE {
            let Edge { target, previous, next, sibling, .. } = self.edges[edge as usize];
            match previous {
                NONE => self.lists(target).incoming = next,
                _ => self.edges[previous as usize].next = next,
            }
            if next != NONE {
                self.edges[next as usize].previous = previous;
            }
            self.free_edges.push(edge);
            edge = sibling;
        }
        Some(holder)
    }

    pub fn add(&mut self, holder: Ref, target: Ref) {
        let number = self.free_edges.pop().unwrap_or(self.edges.len() as u32);
        let next = std::mem::replace(&mut self.lists(target).incoming, number);
        let sibling = std::mem::replace(&mut self.lists(holder).outgoing, number);
        if next != NONE {
            self.edges[next as usize].previous = number;
        }
        let edge = Edge { holder, target, previous: NONE, next, sibling };
        match self.edges.get_mut(number as usize) {
            Some(free) => *free = edge,
            None => self.edges.push(edge),
        }
    }

    /// Once for each edge, in an order that depends on which states were loaded before.
    pub fn of(&self, target: Ref) -> impl Iterator<Item = Ref> {
        let first = self.by_address.get(target.index()).map_or(NONE, |it| it.incoming);
        let edge = |number: u32| self.edges.get(number as usize);
        std::iter::successors(edge(first), move |it| edge(it.next)).map(|it| it.holder)
    }

    pub fn memory(&self) -> usize {
        size_of_val(self.by_address.as_slice()) + size_of_val(self.edges.as_slice())
    }

    #[inline]
    fn lists(&mut self, object: Ref) -> &mut Lists {
        if self.by_address.len() <= object.index() {
            let empty = Lists { incoming: NONE, outgoing: NONE, is_stale: false };
            self.by_address.resize(object.index() + 1, empty);
        }
        &mut self.by_address[object.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lists_follow_a_changing_graph() {
        let (mut referrers, mut targets) = (Referrers::default(), vec![Vec::new(); 12]);
        let mut random = (0..).map(|round| vm::identity_hash(round) >> 4);
        let mut below = |limit: u32| random.next().unwrap() % limit;
        for _ in 0..2000 {
            for _ in 0..below(4) {
                let holder = below(12);
                targets[holder as usize] = (0..below(5)).map(|_| Ref(below(12))).collect();
                referrers.outdate(Ref(holder));
            }
            while let Some(holder) = referrers.take_stale() {
                targets[holder.index()].iter().for_each(|&it| referrers.add(holder, it));
            }
            let target = Ref(below(12));
            let edges =
                (0..).zip(&targets).flat_map(|(at, all)| all.iter().map(move |it| (at, it)));
            let expected = edges.filter(|it| *it.1 == target).map(|it| Ref(it.0));
            let mut found = Vec::from_iter(referrers.of(target));
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter(expected));
        }
        assert!(referrers.edges.len() <= 12 * 4, "edges are used again");
    }
}
