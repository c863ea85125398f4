//! Finds the registers whose values can still be read.

use std::ops::Range;

use super::{BinaryOp, Code, Kind, Op, Pc, Reg};

/// Which registers matter at each op. All others may hold anything.
#[derive(Debug)]
pub struct Liveness {
    /// The lists that the ranges below point into.
    registers: Box<[(Reg, Kind)]>,
    before: Box<[Range<u32>]>,
    during_call: Box<[Range<u32>]>,
}

impl Liveness {
    pub fn of(code: &Code) -> Self {
        Self::listing(code, false)
    }

    /// As [`Liveness::of`], but a local variable keeps its object until it gets another value, as in
    /// HotSpot's interpreter.
    pub fn holding_locals(code: &Code) -> Self {
        Self::listing(code, true)
    }

    fn listing(code: &Code, holds_locals: bool) -> Self {
        let sets = Sets::solve(code);
        let held = if holds_locals { sets.held_locals(code) } else { Vec::new() };
        let mut registers = Vec::new();
        let mut list = |set: &[u64], pc: Pc| {
            let start = registers.len() as u32;
            match held.get(pc as usize) {
                Some(Some(held)) => {
                    let mut both = held.clone();
                    join(&mut both, set, None);
                    append_members(&both, &mut registers);
                }
                _ => append_members(set, &mut registers),
            }
            start..registers.len() as u32
        };
        let pcs = 0..code.ops.len() as Pc;
        let before = pcs.clone().map(|pc| list(sets.before(pc), pc)).collect();
        let mut set = vec![0; sets.words];
        let during_call = pcs
            .map(|pc| match code.ops[pc as usize] {
                // Any of these may run Java code: a callee, a class loader or an initialiser.
                ref op if op.can_throw() => {
                    sets.surviving(code, pc, &mut set);
                    list(&set, pc)
                }
                _ => 0..0,
            })
            .collect();
        Self { registers: registers.into(), before, during_call }
    }

    /// The registers needed to run the op at `pc` and go on, in ascending order. An integer
    /// addition whose result nothing reads needs no operand.
    pub fn before(&self, pc: Pc) -> &[(Reg, Kind)] {
        self.list(&self.before[pc as usize])
    }

    /// The registers needed once the call at `pc` returns or throws, in ascending order.
    /// Its `dst` is among them only if a handler reads the old value.
    pub fn during_call(&self, pc: Pc) -> &[(Reg, Kind)] {
        self.list(&self.during_call[pc as usize])
    }

    fn list(&self, range: &Range<u32>) -> &[(Reg, Kind)] {
        &self.registers[range.start as usize..range.end as usize]
    }
}

/// A set gives each register two bits: zero if it is dead, else one more than its kind. Sets can
/// be joined with `|`, because translation refuses code in which two paths disagree on a kind.
const REGISTERS_PER_WORD: usize = 32;
const KINDS: [Kind; 3] = [Kind::Narrow, Kind::Wide, Kind::Reference];
const REFERENCE: u64 = Kind::Reference as u64 + 1;

/// The set before each op.
struct Sets {
    words: usize,
    bits: Vec<u64>,
}

impl Sets {
    fn solve(code: &Code) -> Self {
        let words = usize::from(code.registers).div_ceil(REGISTERS_PER_WORD);
        let mut sets = Self { words, bits: vec![0; words * code.ops.len()] };
        let mut set = vec![0; words];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (pc, op) in code.ops.iter().enumerate().rev() {
                sets.surviving(code, pc as Pc, &mut set);
                if !sets.is_idle_sum(op, pc as Pc) {
                    add_operands(op, &mut set);
                }
                let known = &mut sets.bits[pc * words..][..words];
                changed |= *known != *set;
                known.copy_from_slice(&set);
            }
        }
        sets
    }

    /// Before each op that can be reached, the local variables that hold a reference on every path
    /// to it. One is known to do so from where it is live until it is written.
    fn held_locals(&self, code: &Code) -> Vec<Option<Vec<u64>>> {
        let locals = || code.local_registers.iter().flatten().map(|&register| place(register));
        let mut held = vec![None; code.ops.len()];
        let mut pending = vec![(0, vec![0; self.words])];
        while let Some((pc, mut set)) = pending.pop() {
            for (word, shift) in
                locals().filter(|it| self.before(pc)[it.0] >> it.1 & 3 == REFERENCE)
            {
                set[word] |= REFERENCE << shift;
            }
            if let Some(known) = &held[pc as usize] {
                set.iter_mut().zip(known).for_each(|(bits, known)| *bits &= known);
                if set == *known {
                    continue;
                }
            }
            let mut go_on = |next: Pc, overwritten: Option<Reg>| {
                let mut after = vec![0; self.words];
                join(&mut after, &set, overwritten);
                pending.push((next, after));
            };
            let op = &code.ops[pc as usize];
            op.successors(pc, |next| go_on(next, op.writes()));
            if op.can_throw() {
                code.handlers_at(pc).for_each(|handler| go_on(handler.target, Some(handler.dst)));
            }
            held[pc as usize] = Some(set);
        }
        held
    }

    fn before(&self, pc: Pc) -> &[u64] {
        &self.bits[pc as usize * self.words..][..self.words]
    }

    /// Whether an op adds for nobody. A counter that nothing else reads would otherwise keep the
    /// states of its loop from repeating.
    fn is_idle_sum(&self, op: &Op, pc: Pc) -> bool {
        let (Op::IntAddConst { dst, .. }
        | Op::IntAdd { dst, .. }
        | Op::Binary { op: BinaryOp::LongAdd, dst, .. }
        | Op::BinaryConst { op: BinaryOp::LongAdd, dst, .. }) = *op
        else {
            return false;
        };
        let (word, shift) = place(dst);
        self.before(pc + 1)[word] >> shift & 3 == 0
    }

    /// Fills `set` with the registers whose values from before the op are needed after it.
    fn surviving(&self, code: &Code, pc: Pc, set: &mut [u64]) {
        let op = &code.ops[pc as usize];
        set.fill(0);
        op.successors(pc, |next| join(set, self.before(next), op.writes()));
        if op.can_throw() {
            for handler in code.handlers_at(pc) {
                join(set, self.before(handler.target), Some(handler.dst));
            }
        }
    }
}

fn add_operands(op: &Op, set: &mut [u64]) {
    op.reads(|register, kind| {
        let (word, shift) = place(register);
        set[word] |= (kind as u64 + 1) << shift;
    });
}

fn join(set: &mut [u64], other: &[u64], overwritten: Option<Reg>) {
    let overwritten = overwritten.map(place);
    for (word, (bits, &more)) in set.iter_mut().zip(other).enumerate() {
        *bits |= match overwritten {
            Some((its_word, shift)) if its_word == word => more & !(3 << shift),
            _ => more,
        };
    }
}

fn append_members(set: &[u64], out: &mut Vec<(Reg, Kind)>) {
    for (word, mut bits) in set.iter().copied().enumerate() {
        while bits != 0 {
            let shift = bits.trailing_zeros() & !1;
            let register = word * REGISTERS_PER_WORD + shift as usize / 2;
            out.push((register as Reg, KINDS[(bits >> shift & 3) as usize - 1]));
            bits &= !(3 << shift);
        }
    }
}

/// The word and the shift of a register's bits.
fn place(register: Reg) -> (usize, usize) {
    let register = usize::from(register);
    (register / REGISTERS_PER_WORD, register % REGISTERS_PER_WORD * 2)
}
