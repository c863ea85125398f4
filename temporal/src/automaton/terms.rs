//! Formulas over "not", "and", "until" and "since", simplified, with equal parts shared.

use std::collections::BTreeSet;
use std::ops::Not;

use rustc_hash::FxHashMap;

use crate::formula::{Atom, Binary, Meaning, Unary};

/// A node or its negation. It is greater than its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    pub const TRUE: Term = Term(0);
    const FALSE: Term = Term(1);
    /// Greater than every real term.
    pub const BEYOND: Term = Term(u32::MAX);

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn positive(self) -> Term {
        Term(self.0 & !1)
    }
}

impl Not for Term {
    type Output = Term;

    fn not(self) -> Term {
        Term(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    True,
    Proposition(u8),
    And(Term, Term),
    Until(Term, Term),
    Since(Term, Term),
}

impl Node {
    fn operands(self) -> impl Iterator<Item = Term> {
        let pair = match self {
            Node::True | Node::Proposition(_) => None,
            Node::And(p, q) | Node::Until(p, q) | Node::Since(p, q) => Some([p, q]),
        };
        pair.into_iter().flatten()
    }
}

pub struct Terms {
    /// Each with whether there is a "since" in it.
    nodes: Vec<(Node, bool)>,
    known: FxHashMap<Node, Term>,
}

impl Terms {
    pub fn new() -> Self {
        Self { nodes: vec![(Node::True, false)], known: FxHashMap::default() }
    }

    pub fn node(&self, term: Term) -> Node {
        self.nodes[term.0 as usize / 2].0
    }

    pub fn looks_back(&self, term: Term) -> bool {
        self.nodes[term.0 as usize / 2].1
    }

    /// `roots` and all their parts, with negations pushed inward. A "since" is there with both
    /// signs, because an automaton has to remember whether it held.
    pub fn parts(&self, roots: &BTreeSet<Term>) -> BTreeSet<Term> {
        let mut parts = BTreeSet::new();
        let mut pending = Vec::from_iter(roots.iter().copied());
        while let Some(term) = pending.pop() {
            if parts.insert(term) {
                let node = self.node(term);
                pending.extend(node.operands().map(|p| if term.is_negated() { !p } else { p }));
                pending.extend(matches!(node, Node::Since(..)).then_some(!term));
            }
        }
        parts
    }

    /// The conjuncts of `term`, with those that they demand at once: `G p` demands `p`. So
    /// `G F p` is the same set whether or not an `F p` is pending beside it.
    pub fn demands(&self, term: Term) -> BTreeSet<Term> {
        let mut demands = BTreeSet::new();
        let mut pending = vec![term];
        while let Some(term) = pending.pop() {
            if demands.insert(term) {
                match (self.node(term), term.is_negated()) {
                    (Node::And(p, q), false) => pending.extend([p, q]),
                    (Node::Until(_, q), true) => pending.push(!q),
                    _ => {}
                }
            }
        }
        demands.retain(|&t| t.is_negated() || !matches!(self.node(t), Node::True | Node::And(..)));
        demands
    }

    fn and(&mut self, p: Term, q: Term) -> Term {
        let (p, q) = (p.min(q), p.max(q));
        if p == Term::TRUE || p == q {
            return q;
        }
        if p == Term::FALSE || p == !q {
            return Term::FALSE;
        }
        // One state can wait for either of `G p` and `G q` to fail. With past operators it would
        // have to remember every combination of them, and likewise with several `G F r`.
        if let (Some(not_p), Some(not_q)) = (self.awaited(!p), self.awaited(!q))
            && [!not_p, !not_q].iter().all(|&r| !self.looks_back(r) && self.awaited(r).is_none())
        {
            let both = self.intern(Node::And(!not_p, !not_q));
            return !self.until(Term::TRUE, !both);
        }
        self.intern(Node::And(p, q))
    }

    fn or(&mut self, p: Term, q: Term) -> Term {
        !self.and(!p, !q)
    }

    fn until(&mut self, p: Term, q: Term) -> Term {
        // `p U F r` is `F r`, and `p U G F r` is `G F r`.
        let recurs = self.awaited(!q).is_some_and(|gap| self.awaited(!gap).is_some());
        if self.awaited(q).is_some() || recurs { q } else { self.chain(Node::Until, p, q) }
    }

    fn since(&mut self, p: Term, q: Term) -> Term {
        self.chain(Node::Since, p, q)
    }

    /// The laws that "until" and "since" have in common.
    fn chain(&mut self, operator: fn(Term, Term) -> Node, p: Term, q: Term) -> Term {
        let inner = self.node(q);
        let repeats = !q.is_negated() && inner.operands().any(|r| inner == operator(p, r));
        if q.positive() == Term::TRUE || p == Term::FALSE || p == q || repeats {
            return q;
        }
        self.intern(operator(p, q))
    }

    /// The `p` of `F p`.
    fn awaited(&self, term: Term) -> Option<Term> {
        match self.node(term) {
            Node::Until(Term::TRUE, p) if !term.is_negated() => Some(p),
            _ => None,
        }
    }

    fn intern(&mut self, node: Node) -> Term {
        let looks_back =
            matches!(node, Node::Since(..)) || node.operands().any(|p| self.looks_back(p));
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push((node, looks_back));
            Term(2 * (self.nodes.len() as u32 - 1))
        })
    }
}

impl Meaning for Terms {
    type Value = Term;

    fn atom(&mut self, atom: Atom) -> Term {
        match atom {
            Atom::Constant(true) => Term::TRUE,
            Atom::Constant(false) => Term::FALSE,
            Atom::Proposition(bit) => self.intern(Node::Proposition(bit)),
        }
    }

    fn unary(&mut self, operator: Unary, p: Term) -> Term {
        match operator {
            Unary::Not => !p,
            Unary::Always => !self.until(Term::TRUE, !p),
            Unary::Eventually => self.until(Term::TRUE, p),
            Unary::Once => self.since(Term::TRUE, p),
            Unary::Historically => !self.since(Term::TRUE, !p),
        }
    }

    fn binary(&mut self, operator: Binary, p: Term, q: Term) -> Term {
        match operator {
            Binary::And => self.and(p, q),
            Binary::Or => self.or(p, q),
            Binary::Implies => self.or(!p, q),
            Binary::Equivalent => {
                let (both, neither) = (self.and(p, q), self.and(!p, !q));
                self.or(both, neither)
            }
            Binary::Until => self.until(p, q),
            Binary::WeakUntil => {
                let neither = self.and(!p, !q);
                !self.until(!q, neither)
            }
            Binary::Release => !self.until(!p, !q),
            Binary::Since => self.since(p, q),
        }
    }
}
