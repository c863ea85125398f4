//! Binary relations over the few events of a litmus program.

use std::ops::{BitAnd, BitOr, Sub};

/// A bit for each event.
pub type Set = u32;

pub const MAX_EVENTS: usize = Set::BITS as usize;

/// For each event, those to which it is related.
#[derive(Clone, Copy, Default)]
pub struct Relation([Set; MAX_EVENTS]);

pub fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}

impl Relation {
    pub fn of(pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut relation = Self::default();
        for (from, to) in pairs {
            relation.0[from] |= 1 << to;
        }
        relation
    }

    /// Relates each member to itself.
    pub fn on(set: Set) -> Self {
        Self::of(members(set).map(|it| (it, it)))
    }

    /// Relates each of these events to all that follow it.
    pub fn chain(events: &[usize]) -> Self {
        let (mut relation, mut later) = (Self::default(), 0);
        for &event in events.iter().rev() {
            relation.0[event] = later;
            later |= 1 << event;
        }
        relation
    }

    pub fn after(&self, event: usize) -> Set {
        self.0[event]
    }

    /// Keeps the pairs that lead from the first set to the second.
    pub fn between(mut self, from: Set, to: Set) -> Self {
        for event in 0..MAX_EVENTS {
            self.0[event] &= if from >> event & 1 == 1 { to } else { 0 };
        }
        self
    }

    /// Composition: a step of this relation, and then one of the next.
    pub fn then(mut self, next: Self) -> Self {
        for row in &mut self.0 {
            *row = members(*row).fold(0, |all, middle| all | next.0[middle]);
        }
        self
    }

    pub fn inverse(self) -> Self {
        Self::of((0..MAX_EVENTS).flat_map(|from| members(self.0[from]).map(move |to| (to, from))))
    }

    /// The transitive closure.
    pub fn closure(mut self) -> Self {
        for event in 0..MAX_EVENTS {
            let (mut reached, mut done) = (self.0[event], 0);
            while reached != done {
                let next = (reached & !done).trailing_zeros() as usize;
                (reached, done) = (reached | self.0[next], done | 1 << next);
            }
            self.0[event] = reached;
        }
        self
    }

    pub fn without_loops(mut self) -> Self {
        for event in 0..MAX_EVENTS {
            self.0[event] &= !(1 << event);
        }
        self
    }

    pub fn is_irreflexive(self) -> bool {
        self.0 == self.without_loops().0
    }

    pub fn is_acyclic(self) -> bool {
        self.closure().is_irreflexive()
    }

    /// Whether some total order of the set that agrees with this relation passes the test.
    pub fn has_order(self, set: Set, mut test: impl FnMut(&[usize]) -> bool) -> bool {
        self.inverse().extend(&mut Vec::new(), set, &mut test)
    }

    /// This relation leads from each event to those that must come before it.
    fn extend(
        &self,
        order: &mut Vec<usize>,
        left: Set,
        test: &mut impl FnMut(&[usize]) -> bool,
    ) -> bool {
        if left == 0 {
            return test(order);
        }
        members(left).filter(|&it| self.0[it] & left == 0).any(|next| {
            order.push(next);
            let has_passed = self.extend(order, left & !(1 << next), test);
            order.pop();
            has_passed
        })
    }

    /// All the total orders of the set that agree with this relation.
    pub fn orders(self, set: Set) -> Vec<Vec<usize>> {
        let mut orders = Vec::new();
        self.has_order(set, |order| {
            orders.push(order.to_vec());
            false
        });
        orders
    }
}

impl BitOr for Relation {
    type Output = Self;

    fn bitor(mut self, other: Self) -> Self {
        (0..MAX_EVENTS).for_each(|event| self.0[event] |= other.0[event]);
        self
    }
}

impl BitAnd for Relation {
    type Output = Self;

    fn bitand(mut self, other: Self) -> Self {
        (0..MAX_EVENTS).for_each(|event| self.0[event] &= other.0[event]);
        self
    }
}

impl Sub for Relation {
    type Output = Self;

    fn sub(mut self, other: Self) -> Self {
        (0..MAX_EVENTS).for_each(|event| self.0[event] &= !other.0[event]);
        self
    }
}
