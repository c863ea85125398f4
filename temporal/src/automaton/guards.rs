//! Sets of letters, as reduced ordered binary decision diagrams. Equal sets are equal guards.

use rustc_hash::FxHashMap;

use super::{MAX_WORK, TooLarge};
use crate::formula::Letter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guard(u32);

impl Guard {
    pub const NONE: Guard = Guard(0);
    pub const ALL: Guard = Guard(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Decision {
    bit: u8,
    /// For a clear bit, and for a set one. Both decide only on higher bits.
    branches: [Guard; 2],
}

/// What it takes to evaluate guards.
#[derive(Clone, Debug)]
pub struct Decisions(Vec<Decision>);

impl Decisions {
    pub fn admit(&self, mut guard: Guard, letter: Letter) -> bool {
        while guard > Guard::ALL {
            let Decision { bit, branches } = self.0[guard.0 as usize];
            guard = branches[(letter >> bit & 1) as usize];
        }
        guard == Guard::ALL
    }
}

/// Builds guards, and keeps the account of all the work of a translation.
pub struct Guards {
    decisions: Vec<Decision>,
    known: FxHashMap<Decision, Guard>,
    selections: FxHashMap<[Guard; 3], Guard>,
    work: usize,
}

impl Guards {
    pub fn new() -> Self {
        let leaf = |guard| Decision { bit: u8::MAX, branches: [guard; 2] };
        Self {
            decisions: vec![leaf(Guard::NONE), leaf(Guard::ALL)],
            known: FxHashMap::default(),
            selections: FxHashMap::default(),
            work: 0,
        }
    }

    pub fn into_decisions(self) -> Decisions {
        Decisions(self.decisions)
    }

    pub fn spend(&mut self, work: usize) -> Result<(), TooLarge> {
        self.work += work;
        if self.work > MAX_WORK { Err(TooLarge::Work) } else { Ok(()) }
    }

    /// The letters in which `bit` has this value.
    pub fn with_bit(&mut self, bit: u8, value: bool) -> Guard {
        let branches = if value { [Guard::NONE, Guard::ALL] } else { [Guard::ALL, Guard::NONE] };
        self.intern(Decision { bit, branches })
    }

    pub fn both(&mut self, a: Guard, b: Guard) -> Result<Guard, TooLarge> {
        self.select([a, b, Guard::NONE])
    }

    pub fn either(&mut self, a: Guard, b: Guard) -> Result<Guard, TooLarge> {
        self.select([a, Guard::ALL, b])
    }

    pub fn without(&mut self, a: Guard, b: Guard) -> Result<Guard, TooLarge> {
        self.select([b, Guard::NONE, a])
    }

    /// If, then, else. It recurses once for each bit of a letter at most.
    fn select(&mut self, operands: [Guard; 3]) -> Result<Guard, TooLarge> {
        self.spend(1)?;
        match operands {
            [Guard::ALL, result, _]
            | [Guard::NONE, _, result]
            | [result, Guard::ALL, Guard::NONE] => return Ok(result),
            [_, then, otherwise] if then == otherwise => return Ok(then),
            _ => {}
        }
        if let Some(&known) = self.selections.get(&operands) {
            return Ok(known);
        }
        let tops = operands.map(|guard| (guard, self.decisions[guard.0 as usize]));
        let bit = tops.iter().fold(u8::MAX, |least, (_, top)| least.min(top.bit));
        let given = |value: usize| {
            tops.map(|(guard, top)| if top.bit == bit { top.branches[value] } else { guard })
        };
        let branches = [self.select(given(0))?, self.select(given(1))?];
        let result = self.intern(Decision { bit, branches });
        self.selections.insert(operands, result);
        Ok(result)
    }

    fn intern(&mut self, decision: Decision) -> Guard {
        if decision.branches[0] == decision.branches[1] {
            return decision.branches[0];
        }
        *self.known.entry(decision).or_insert_with(|| {
            self.decisions.push(decision);
            Guard(self.decisions.len() as u32 - 1)
        })
    }
}
