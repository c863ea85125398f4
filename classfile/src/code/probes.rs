//! Lets an interpreter find out which ops have run, at almost no cost.
//!
//! The interpreter tells of the first time that a [`Watch`]ed branch goes each way, and of each op
//! at which a frame is unwound or suspended. All else follows from the shape of the code, but for
//! an op that may throw and has no such event after it. That one is followed by an [`Op::Probe`].

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

use super::{Code, Op, Pc};

/// The ways out of a branch that the interpreter is to tell of. At first there are none.
#[derive(Debug, Default)]
pub struct Watch(AtomicU8);

impl Watch {
    /// A `Goto` or a `Switch` always counts as jumping.
    #[inline(always)]
    pub fn is_armed(&self, jumps: bool) -> bool {
        self.0.load(Relaxed) & (1 << u8::from(jumps)) != 0
    }

    pub fn arm(&self) {
        self.0.store(0b11, Relaxed);
    }

    pub fn disarm(&self, jumps: bool) {
        self.0.fetch_and(!(1 << u8::from(jumps)), Relaxed);
    }
}

impl Op {
    /// That of a jump of any kind.
    pub fn watch(&self) -> Option<&Watch> {
        match self {
            Self::If { watch, .. }
            | Self::IfConst { watch, .. }
            | Self::Goto { watch, .. }
            | Self::Switch { watch, .. } => Some(watch),
            _ => None,
        }
    }

    pub(super) fn for_each_target(&mut self, mut visit: impl FnMut(&mut Pc)) {
        match self {
            Self::If { target, .. } | Self::IfConst { target, .. } | Self::Goto { target, .. } => {
                visit(target)
            }
            Self::Switch { table, .. } => table.targets_mut().for_each(visit),
            _ => {}
        }
    }

    fn falls_through(&self) -> bool {
        use Op::*;
        !matches!(self, Goto { .. } | Switch { .. } | Return { .. } | ReturnVoid | Throw { .. })
    }
}

impl Code {
    /// Adds the probes. No jump leads to one and none can pause, so no frame ever rests at one.
    pub fn with_probes(self) -> Self {
        let is_joined = self.joined();
        let mut needs_probe = vec![false; self.ops.len()];
        // Whether some event shows that control has flowed into the next op from this one.
        let mut is_witnessed = false;
        for (pc, op) in self.ops.iter().enumerate().rev() {
            needs_probe[pc] = op.can_throw() && op.falls_through() && !is_witnessed;
            is_witnessed = !is_joined[pc]
                && (op.can_throw() || op.watch().is_some() || op.falls_through() && is_witnessed);
        }

        let (mut ops, mut offsets, mut moved) = (Vec::new(), Vec::new(), Vec::new());
        for ((op, offset), needs_probe) in
            self.ops.into_iter().zip(self.bytecode_offsets).zip(needs_probe)
        {
            moved.push(ops.len() as Pc);
            ops.push(op);
            ops.extend(needs_probe.then(|| Op::Probe { is_hit: AtomicBool::new(false) }));
            offsets.resize(ops.len(), offset);
        }
        moved.push(ops.len() as Pc);
        let follow = |pc: &mut Pc| *pc = moved[*pc as usize];
        ops.iter_mut().for_each(|op| op.for_each_target(follow));
        let mut handlers = self.handlers;
        for handler in &mut handlers {
            [&mut handler.start, &mut handler.end, &mut handler.target]
                .into_iter()
                .for_each(follow);
        }
        Self { ops: ops.into(), handlers, bytecode_offsets: offsets.into(), ..self }
    }

    /// Completes the set of ops that were reached, given those at and after the events.
    pub fn infer_reached(&self, reached: &mut [bool]) {
        let is_joined = self.joined();
        for (pc, op) in self.ops.iter().enumerate().rev() {
            reached[pc] |= match op {
                Op::Probe { is_hit } => is_hit.load(Relaxed),
                _ => op.falls_through() && reached[pc + 1] && !is_joined[pc + 1],
            };
        }
        let mut pending: Vec<usize> = (0..reached.len()).filter(|&pc| reached[pc]).collect();
        while let Some(pc) = pending.pop() {
            let op = &self.ops[pc];
            if !op.can_throw() && op.watch().is_none() {
                op.successors(pc as Pc, |next| {
                    if !std::mem::replace(&mut reached[next as usize], true) {
                        pending.push(next as usize);
                    }
                });
            }
        }
    }

    /// For each op, whether a jump or a throwable can lead there.
    fn joined(&self) -> Vec<bool> {
        let mut is_joined = vec![false; self.ops.len()];
        self.handlers.iter().for_each(|handler| is_joined[handler.target as usize] = true);
        for op in &self.ops {
            match *op {
                Op::If { target, .. } | Op::IfConst { target, .. } | Op::Goto { target, .. } => {
                    is_joined[target as usize] = true;
                }
                Op::Switch { ref table, .. } => {
                    table.targets().for_each(|target| is_joined[target as usize] = true);
                }
                _ => {}
            }
        }
        is_joined
    }
}
