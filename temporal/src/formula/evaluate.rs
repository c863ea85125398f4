//! Evaluates a formula on a lasso, straight from the definitions of its operators.

use super::{Atom, Binary, Formula, Letter, Meaning, Unary};

impl Formula {
    /// Whether it holds on `stem` followed by `cycle` for ever. `cycle` must not be empty.
    pub fn holds_on(&self, stem: &[Letter], cycle: &[Letter]) -> bool {
        assert!(!cycle.is_empty(), "a lasso has a cycle");
        self.value(&mut Lasso { stem, cycle })[0]
    }
}

struct Lasso<'a> {
    stem: &'a [Letter],
    cycle: &'a [Letter],
}

/// A formula's truth at each position. The last cycle's worth repeats for ever. A past operator
/// can tell the first rounds of the cycle from later ones, so this may be longer than the lasso.
type Truths = Vec<bool>;

impl Meaning for Lasso<'_> {
    type Value = Truths;

    fn atom(&mut self, atom: Atom) -> Truths {
        let truth = |letter: &Letter| match atom {
            Atom::Constant(value) => value,
            Atom::Proposition(bit) => letter >> bit & 1 == 1,
        };
        self.stem.iter().chain(self.cycle).map(truth).collect()
    }

    fn unary(&mut self, operator: Unary, p: Truths) -> Truths {
        match operator {
            Unary::Not => p.iter().map(|p| !p).collect(),
            Unary::Always => self.ahead(p.len(), true, |i, later| p[i] && later),
            Unary::Eventually => self.ahead(p.len(), false, |i, later| p[i] || later),
            Unary::Once => self.behind(p.len(), false, |i, earlier| p[i] || earlier),
            Unary::Historically => self.behind(p.len(), true, |i, earlier| p[i] && earlier),
        }
    }

    fn binary(&mut self, operator: Binary, mut p: Truths, mut q: Truths) -> Truths {
        let length = p.len().max(q.len());
        for truths in [&mut p, &mut q] {
            while truths.len() < length {
                truths.extend_from_within(truths.len() - self.cycle.len()..);
            }
        }
        match operator {
            Binary::And => (0..length).map(|i| p[i] && q[i]).collect(),
            Binary::Or => (0..length).map(|i| p[i] || q[i]).collect(),
            Binary::Implies => (0..length).map(|i| !p[i] || q[i]).collect(),
            Binary::Equivalent => (0..length).map(|i| p[i] == q[i]).collect(),
            Binary::Until => self.ahead(length, false, |i, later| q[i] || p[i] && later),
            Binary::WeakUntil => self.ahead(length, true, |i, later| q[i] || p[i] && later),
            Binary::Release => self.ahead(length, true, |i, later| q[i] && (p[i] || later)),
            Binary::Since => self.behind(length, false, |i, earlier| q[i] || p[i] && earlier),
        }
    }
}

impl Lasso<'_> {
    /// Truths that each follow from the next one. `undecided` holds if no position ever decides.
    fn ahead(&self, length: usize, undecided: bool, step: impl Fn(usize, bool) -> bool) -> Truths {
        let mut truths = vec![false; length];
        let mut later = undecided;
        // The first round finds what holds at the start of the cycle.
        for i in (length - self.cycle.len()..length).rev().chain((0..length).rev()) {
            later = step(i, later);
            truths[i] = later;
        }
        truths
    }

    /// Truths that each follow from the one before. They repeat after one more round at most.
    fn behind(&self, length: usize, at_first: bool, step: impl Fn(usize, bool) -> bool) -> Truths {
        let cycle = length - self.cycle.len()..length;
        let mut earlier = at_first;
        let next = |i| {
            earlier = step(i, earlier);
            earlier
        };
        let mut truths: Truths = (0..length).chain(cycle.clone()).map(next).collect();
        if truths[cycle] == truths[length..] {
            truths.truncate(length);
        }
        truths
    }
}
