//! Puts translated blocks in bytecode order, and joins them with the jumps that are still needed.

use std::ops::Range;

use super::blocks::Blocks;
use super::{Code, Handler, Op, Pc, Reg, Watch};

/// A translated block.
#[derive(Clone)]
pub(super) struct Fragment {
    pub ops: Range<usize>,
    /// The block that runs after the last op.
    pub next: Option<usize>,
    /// The bytecode offset for a jump to `next`.
    pub offset: u16,
}

pub(super) struct Layout {
    ops: Vec<Op>,
    offsets: Vec<u16>,
    /// Where each block starts, then where the last one ends. An unreachable block is empty.
    starts: Vec<Pc>,
    pub handlers: Vec<Handler>,
}

impl Layout {
    /// `fragments` has `None` for each unreachable block.
    pub fn new(
        mut emitted: Vec<(Op, u16)>,
        prologue: Range<usize>,
        fragments: &[Option<Fragment>],
        blocks: &Blocks,
    ) -> Self {
        let capacity = emitted.len() + fragments.len() - 1;
        let mut layout = Self {
            ops: Vec::with_capacity(capacity),
            offsets: Vec::with_capacity(capacity),
            starts: Vec::with_capacity(fragments.len() + 1),
            handlers: Vec::new(),
        };
        layout.take(&mut emitted[prologue]);
        for (block, fragment) in fragments.iter().enumerate() {
            layout.starts.push(layout.end());
            let Some(fragment) = fragment else { continue };
            layout.take(&mut emitted[fragment.ops.clone()]);
            let Some(mut next) = fragment.next else { continue };
            if next < block
                && let Some(exit) = layout.repeat_loop_test(next, fragments, blocks)
            {
                next = exit;
            }
            if next <= block || fragments[block + 1..next].iter().any(Option::is_some) {
                layout.push(
                    Op::Goto {
                        target: blocks.positions(next).start as u32,
                        watch: Watch::default(),
                    },
                    fragment.offset,
                );
            }
        }
        layout.starts.push(layout.end());
        layout.resolve_targets(blocks);
        layout
    }

    pub fn start_of(&self, block: usize) -> Pc {
        self.starts[block]
    }

    /// If `header` is only a test, appends its opposite, which saves a jump on each round of the
    /// loop. Gives the block that runs when the loop is over.
    fn repeat_loop_test(
        &mut self,
        header: usize,
        fragments: &[Option<Fragment>],
        blocks: &Blocks,
    ) -> Option<usize> {
        let fragment = fragments[header].as_ref().filter(|fragment| fragment.ops.len() == 1)?;
        let body = blocks.positions(fragment.next?).start as u32;
        let (pc, watch) = (self.starts[header] as usize, Watch::default());
        let (opposite, exit) = match self.ops[pc] {
            Op::If { condition, kind, a, b, target, .. } => {
                (Op::If { condition: condition.negated(), kind, a, b, target: body, watch }, target)
            }
            Op::IfConst { condition, kind, a, b, target, .. } => (
                Op::IfConst { condition: condition.negated(), kind, a, b, target: body, watch },
                target,
            ),
            _ => return None,
        };
        self.push(opposite, self.offsets[pc]);
        Some(blocks.at(exit))
    }

    /// Turns the positions of instructions into those of ops.
    fn resolve_targets(&mut self, blocks: &Blocks) {
        let resolve = |target: &mut u32| *target = self.starts[blocks.at(*target)];
        self.ops.iter_mut().for_each(|op| op.for_each_target(resolve));
    }

    /// Adds a synchronized method's last handler, for all that runs while it holds `lock`.
    pub fn unlock_on_throw(&mut self, lock: Reg, dst: Reg) {
        let (mut start, target) = (self.starts[0], self.end());
        let is_unlock = |pc: &Pc| matches!(self.ops[*pc as usize], Op::MonitorExit { object } if object == lock);
        for end in (start..target).filter(is_unlock).chain([target]) {
            if start < end {
                self.handlers.push(Handler { start, end, target, catch_index: 0, dst });
            }
            // Past the unlock and its return.
            start = end + 2;
        }
        if self.handlers.last().is_some_and(|handler| handler.target == target) {
            let offset = self.offsets[target as usize - 1];
            self.push(Op::MonitorExit { object: lock }, offset);
            self.push(Op::Throw { src: dst }, offset);
        }
    }

    pub fn into_code(self, registers: u16, local_registers: &[Option<Reg>]) -> Code {
        Code {
            ops: self.ops.into(),
            registers,
            handlers: self.handlers.into(),
            bytecode_offsets: self.offsets.into(),
            local_registers: local_registers.into(),
        }
    }

    fn take(&mut self, emitted: &mut [(Op, u16)]) {
        for (op, offset) in emitted {
            self.push(std::mem::replace(op, Op::ReturnVoid), *offset);
        }
    }

    fn push(&mut self, op: Op, offset: u16) {
        self.ops.push(op);
        self.offsets.push(offset);
    }

    fn end(&self) -> Pc {
        self.ops.len() as Pc
    }
}
