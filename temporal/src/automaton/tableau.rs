//! Unfolds a term into states, each of which says what the rest of the word still owes.
//!
//! `p U q` is `q`, or else `p` and the same again from the next letter on. It must not be put off
//! for ever, so a run awaits each "until" in turn, and accepts whenever it is through with all.
//! `p S q` is `q`, or else `p` if it held at the last letter, which the state remembers.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::guards::{Guard, Guards};
use super::terms::{Node, Term, Terms};
use super::{MAX_STATES, State, TooLarge, Vertex};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Debt {
    /// The "since" terms in `owed` that held at the last letter. It is the first key of the order.
    held: BTreeSet<Term>,
    /// What must hold at the next letter.
    owed: BTreeSet<Term>,
    /// The first "until" that was put off, of those that this round has not passed yet.
    awaited: Term,
}

impl Debt {
    const NONE: Debt = Debt { held: BTreeSet::new(), owed: BTreeSet::new(), awaited: Term::BEYOND };

    fn with(&self, other: &Debt) -> Debt {
        Debt {
            held: &self.held | &other.held,
            owed: &self.owed | &other.owed,
            awaited: self.awaited.min(other.awaited),
        }
    }

    /// Given the same memory, a run that can go here has no need to go to `other`.
    fn is_lighter_than(&self, other: &Debt) -> bool {
        self != other && self.awaited >= other.awaited && self.owed.is_subset(&other.owed)
    }
}

/// The ways to read one letter: what is left to owe, and on which letters. No debt is there twice.
type Moves = Vec<(Debt, Guard)>;

/// The automaton for the words on which `root` holds.
pub fn unfold(terms: &Terms, root: Term, guards: &mut Guards) -> Result<Vec<Vertex>, TooLarge> {
    let mut debts = vec![Debt { owed: terms.demands(root), ..Debt::NONE }];
    let mut states = FxHashMap::from_iter([(debts[0].clone(), 0)]);
    let mut vertices = Vec::new();
    while let Some(from) = debts.get(vertices.len()) {
        let accepting = from.awaited == Term::BEYOND;
        let moves = Step { terms, guards, from, ways: FxHashMap::default() }.moves()?;
        let edges = moves.into_iter().map(|(debt, guard)| {
            let target = states.entry(debt).or_insert_with_key(|debt| {
                debts.push(debt.clone());
                debts.len() as State - 1
            });
            (*target, guard)
        });
        vertices.push(Vertex { edges: edges.collect(), accepting, doomed: false });
        if debts.len() > MAX_STATES {
            return Err(TooLarge::States);
        }
    }
    Ok(vertices)
}

/// Finds the moves out of one state.
struct Step<'a> {
    terms: &'a Terms,
    guards: &'a mut Guards,
    from: &'a Debt,
    /// The moves that make each term hold at this letter.
    ways: FxHashMap<Term, Moves>,
}

impl Step<'_> {
    fn moves(mut self) -> Result<Moves, TooLarge> {
        for term in self.terms.parts(&self.from.owed) {
            self.guards.spend(1)?;
            let ways = self.ways_to(term)?;
            self.ways.insert(term, ways);
        }
        let mut paid = vec![(Debt::NONE, Guard::ALL)];
        for term in &self.from.owed {
            paid = both(self.guards, &paid, &self.ways[term])?;
        }
        let mut moves = Vec::new();
        for (debt, guard) in paid {
            moves.extend(self.remember(debt, guard)?);
        }
        tidy(self.guards, moves)
    }

    /// Splits a move by whether each "since" that is still of interest holds at this letter.
    fn remember(&mut self, debt: Debt, guard: Guard) -> Result<Moves, TooLarge> {
        let roots = debt.owed.iter().copied().filter(|&term| self.terms.looks_back(term));
        let parts = self.terms.parts(&roots.collect());
        self.guards.spend(parts.len())?;
        let mut moves = vec![(debt, guard)];
        for term in parts {
            if matches!(self.terms.node(term), Node::Since(..)) && !term.is_negated() {
                let note = (Debt { held: [term].into(), ..Debt::NONE }, Guard::ALL);
                let holds = both(self.guards, &self.ways[&term], &[note])?;
                moves = both(self.guards, &moves, &[&holds[..], &self.ways[&!term]].concat())?;
            }
        }
        Ok(moves)
    }

    /// The ways of the operands are known already.
    fn ways_to(&mut self, term: Term) -> Result<Moves, TooLarge> {
        let Step { terms, guards, from, ways } = self;
        let negated = term.is_negated();
        let of = |operand: Term| &ways[&if negated { !operand } else { operand }][..];
        // A negation swaps "and" with "or".
        let (and, or): (Join, Join) = if negated { (either, both) } else { (both, either) };
        match terms.node(term) {
            Node::True if negated => Ok(Vec::new()),
            Node::True => Ok(vec![(Debt::NONE, Guard::ALL)]),
            Node::Proposition(bit) => Ok(vec![(Debt::NONE, guards.with_bit(bit, !negated))]),
            Node::And(p, q) => and(guards, of(p), of(q)),
            Node::Until(p, q) => {
                let is_due = from.awaited == Term::BEYOND || term >= from.awaited;
                let awaited = if is_due && !negated { term } else { Term::BEYOND };
                let again = Debt { owed: terms.demands(term), awaited, ..Debt::NONE };
                let later = and(guards, of(p), &[(again, Guard::ALL)])?;
                or(guards, of(q), &later)
            }
            Node::Since(p, q) if from.held.contains(&term.positive()) => or(guards, of(q), of(p)),
            Node::Since(_, q) => Ok(of(q).to_vec()),
        }
    }
}

type Join = fn(&mut Guards, &[(Debt, Guard)], &[(Debt, Guard)]) -> Result<Moves, TooLarge>;

fn both(guards: &mut Guards, a: &[(Debt, Guard)], b: &[(Debt, Guard)]) -> Result<Moves, TooLarge> {
    let mut moves = Vec::new();
    for (first, first_guard) in a {
        for (second, second_guard) in b {
            let guard = guards.both(*first_guard, *second_guard)?;
            if guard != Guard::NONE {
                let debt = first.with(second);
                guards.spend(debt.owed.len() + debt.held.len())?;
                moves.push((debt, guard));
            }
        }
    }
    tidy(guards, moves)
}

fn either(
    guards: &mut Guards,
    a: &[(Debt, Guard)],
    b: &[(Debt, Guard)],
) -> Result<Moves, TooLarge> {
    tidy(guards, [a, b].concat())
}

/// Joins the moves to one debt, and takes from each the letters on which a lighter one is possible.
fn tidy(guards: &mut Guards, moves: Moves) -> Result<Moves, TooLarge> {
    let mut joined = BTreeMap::new();
    for (debt, guard) in moves {
        let known = joined.entry(debt).or_insert(Guard::NONE);
        *known = guards.either(*known, guard)?;
    }
    let mut moves = Moves::from_iter(joined);
    for rivals in moves.chunk_by_mut(|a, b| a.0.held == b.0.held) {
        guards.spend(rivals.len() * rivals.len())?;
        for i in 0..rivals.len() {
            let (debt, guard) = &rivals[i];
            let mut lighter = rivals.iter().filter(|rival| rival.0.is_lighter_than(debt));
            rivals[i].1 = lighter.try_fold(*guard, |left, rival| guards.without(left, rival.1))?;
        }
    }
    moves.retain(|&(_, guard)| guard != Guard::NONE);
    Ok(moves)
}
