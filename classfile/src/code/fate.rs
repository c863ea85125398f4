//! Follows a number from the op that makes it to all that can see it, within one basic block.

use super::{BinaryOp, Code, Kind, Liveness, Op, Pc, Reg};

/// A value that is still live after so many ops counts as seen.
const MAX_OPS: usize = 48;

/// What becomes of a value on which no branch, index, divisor or call depends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    /// The ops that store it, or something that is computed from it.
    pub stores: Vec<Pc>,
    pub is_returned: bool,
    /// All that is stored is the value itself, plus or minus integers that do not depend on it.
    pub is_only_added_to: bool,
}

/// A `synchronized` block that does nothing but add to variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sums {
    /// The load and the store of each sum.
    pub accesses: Vec<Pc>,
}

impl Code {
    /// That of the number which the op at `pc` makes. `None` if anything else may depend on it.
    pub fn fate(&self, liveness: &Liveness, pc: Pc) -> Option<Fate> {
        let mut fate = Fate { is_only_added_to: true, ..Fate::default() };
        let mut tainted = vec![self.ops[pc as usize].writes()?];
        let is_live = |register: Reg, at: Pc| {
            liveness.before(at).iter().any(|&(it, kind)| it == register && kind != Kind::Reference)
        };
        for (pc, op) in (0..).zip(&self.ops).skip(pc as usize + 1).take(MAX_OPS) {
            tainted.retain(|&register| is_live(register, pc));
            if tainted.is_empty() {
                return Some(fate);
            }
            let mut uses = 0;
            op.reads(|register, _| uses += usize::from(tainted.contains(&register)));
            let mut handlers = self.handlers_at(pc).filter(|_| op.can_throw());
            if handlers.any(|it| tainted.iter().any(|&register| is_live(register, it.target))) {
                return None;
            }
            match *op {
                Op::Return { .. } => return Some(Fate { is_returned: true, ..fate }),
                Op::If { .. } | Op::IfConst { .. } | Op::Goto { .. } | Op::Switch { .. } => {
                    return None;
                }
                _ if uses == 0 => {}
                Op::PutField { src, .. }
                | Op::PutStatic { src, .. }
                | Op::ArrayStore { src, .. }
                    if uses == 1 && tainted.contains(&src) =>
                {
                    fate.stores.push(pc);
                }
                _ if op.can_throw() => return None,
                _ => {
                    fate.is_only_added_to &=
                        uses == 1 && augends(op).any(|it| tainted.contains(&it))
                }
            }
            if let Some(result) = op.writes() {
                tainted.retain(|&register| register != result);
                tainted.extend((uses > 0).then_some(result));
            }
        }
        None
    }

    /// For the block that the `MonitorEnter` at `entry` begins. It may also read what it does not add
    /// to, so two such blocks commute only if nobody writes that.
    pub fn sums(&self, liveness: &Liveness, entry: Pc) -> Option<Sums> {
        let (mut accesses, mut due) = (Vec::new(), Vec::new());
        for (pc, op) in (0..).zip(&self.ops).skip(entry as usize + 1).take(MAX_OPS) {
            match op {
                Op::MonitorExit { .. } => {
                    return (due.is_empty() && !accesses.is_empty()).then_some(Sums { accesses });
                }
                Op::GetField { .. } | Op::GetStatic { .. } | Op::ArrayLoad { .. } => {
                    if let Some(store) = self.end_of_sum(liveness, entry, pc) {
                        accesses.extend([pc, store]);
                        due.push(store);
                    }
                }
                Op::PutField { .. } | Op::PutStatic { .. } | Op::ArrayStore { .. } => {
                    // Of two loads that reach one store, as in `x += x`, one stays due.
                    due.swap_remove(due.iter().position(|&store| store == pc)?);
                }
                Op::Probe { .. } | Op::ArrayLength { .. } => {}
                _ if op.writes().is_some() && !op.can_throw() => {}
                _ => return None,
            }
        }
        None
    }

    /// Whether no op between two has changed a register.
    pub fn keeps(&self, register: Reg, from: Pc, to: Pc) -> bool {
        self.ops[from as usize..to as usize].iter().all(|op| op.writes() != Some(register))
    }

    /// The store that puts back what the op at `load` has loaded with something added, if that is
    /// all that becomes of it.
    fn end_of_sum(&self, liveness: &Liveness, entry: Pc, load: Pc) -> Option<Pc> {
        let fate = self.fate(liveness, load).filter(|it| it.is_only_added_to && !it.is_returned)?;
        let &[store] = &fate.stores[..] else { return None };
        // A constant index is put into a register anew for each use.
        let constant = |register: Reg, at: Pc| {
            let mut earlier = self.ops[entry as usize..at as usize].iter();
            match earlier.rfind(|op| op.writes() == Some(register))? {
                &Op::Const { bits, .. } => Some(bits),
                _ => None,
            }
        };
        let is_same = |one: Reg, other: Reg| {
            one == other && self.keeps(one, load, store)
                || constant(one, load).is_some_and(|it| constant(other, store) == Some(it))
        };
        let is_put_back = match (&self.ops[load as usize], &self.ops[store as usize]) {
            (Op::GetStatic { index, .. }, Op::PutStatic { index: other, .. }) => index == other,
            (Op::GetField { object, index, .. }, Op::PutField { object: to, index: other, .. }) => {
                index == other && is_same(*object, *to)
            }
            (
                Op::ArrayLoad { array, position, .. },
                Op::ArrayStore { array: to, position: at, .. },
            ) => is_same(*array, *to) && is_same(*position, *at),
            _ => false,
        };
        is_put_back.then_some(store)
    }
}

/// The operands that an op passes on with only an integer added.
fn augends(op: &Op) -> impl Iterator<Item = Reg> {
    use BinaryOp::{IntAdd, IntSub, LongAdd, LongSub};
    let operands = match *op {
        Op::IntAdd { a, b, .. } | Op::Binary { op: IntAdd | LongAdd, a, b, .. } => {
            [Some(a), Some(b)]
        }
        Op::Move { src: a, .. }
        | Op::IntAddConst { a, .. }
        | Op::IntSub { a, .. }
        | Op::Binary { op: IntSub | LongSub, a, .. }
        | Op::BinaryConst { op: IntAdd | LongAdd | IntSub | LongSub, a, .. } => [Some(a), None],
        _ => [None; 2],
    };
    operands.into_iter().flatten()
}
