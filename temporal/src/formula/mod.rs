//! Linear temporal logic with past operators, and without "next" and "previous".

mod evaluate;
mod parse;

use std::ops::Range;

pub use parse::is_proposition_name;

/// One state of an execution: bit `i` is the truth of `formula.propositions()[i]`.
pub type Letter = u64;

#[derive(Clone, Debug)]
pub struct Formula {
    /// In postfix order, so that nothing that walks a formula has to recurse.
    symbols: Vec<Symbol>,
    propositions: Vec<Proposition>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposition {
    pub name: String,
    /// The bytes of its first use.
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Symbol {
    Atom(Atom),
    Unary(Unary),
    Binary(Binary),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Atom {
    Constant(bool),
    /// Its bit in a letter.
    Proposition(u8),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unary {
    Not,
    Always,
    Eventually,
    Once,
    Historically,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Binary {
    And,
    Or,
    Implies,
    Equivalent,
    Until,
    WeakUntil,
    Release,
    Since,
}

/// Gives each part of a formula a value, from the values of its operands.
pub(crate) trait Meaning {
    type Value;
    fn atom(&mut self, atom: Atom) -> Self::Value;
    fn unary(&mut self, operator: Unary, operand: Self::Value) -> Self::Value;
    fn binary(&mut self, operator: Binary, left: Self::Value, right: Self::Value) -> Self::Value;
}

impl Formula {
    /// The distinct propositions, in the order of their first use.
    pub fn propositions(&self) -> &[Proposition] {
        &self.propositions
    }

    pub(crate) fn value<M: Meaning>(&self, meaning: &mut M) -> M::Value {
        let mut stack = Vec::new();
        for &symbol in &self.symbols {
            let mut pop = || stack.pop().expect("operands come before their operator");
            let value = match symbol {
                Symbol::Atom(atom) => meaning.atom(atom),
                Symbol::Unary(operator) => meaning.unary(operator, pop()),
                Symbol::Binary(operator) => {
                    let right = pop();
                    meaning.binary(operator, pop(), right)
                }
            };
            stack.push(value);
        }
        stack.pop().expect("a formula is not empty")
    }
}
