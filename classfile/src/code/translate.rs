//! Translates a method block by block, handing the operand stack from each to its successors.

use std::ops::Range;

use smallvec::SmallVec;

use super::blocks::Blocks;
use super::bytecode::{Bytecode, at};
use super::layout::{Fragment, Layout};
use super::operands::{Operands, Source, Value};
use super::select::Selector;
use super::{Code, Decoded, Handler, Kind, Op, Pc, Reg, locals};
use crate::access;
use crate::descriptor::{self, BasicType};
use crate::error::{FormatError, unverifiable};
use crate::instruction::Instruction;

pub(super) fn translate(decoded: &Decoded) -> Result<Code, FormatError> {
    let &Decoded { class, method, max_locals, ref code, ref blocks } = decoded;
    for catch in code.catches.iter().filter(|catch| catch.class_index != 0) {
        class.pool.class(catch.class_index)?;
    }
    let is_static = method.access & access::STATIC != 0;
    let arguments: SmallVec<[Kind; 16]> = argument_kinds(!is_static, method.descriptor).collect();
    locals::check(code, blocks, &arguments, max_locals)?;

    let mut operands = Operands::new(&arguments, max_locals, code.instructions.len());
    let lock =
        (method.access & access::SYNCHRONIZED != 0).then(|| take_lock(&mut operands, is_static));
    let prologue = 0..operands.ops.len();
    let result = BasicType::of(descriptor::return_type(method.descriptor));
    let mut translator = Translator {
        code,
        blocks,
        selector: Selector { pool: &class.pool, operands, result, lock },
        entries: vec![None; blocks.count()],
        entry_values: Vec::new(),
        fragments: vec![None; blocks.count()],
        pending: SmallVec::new(),
    };
    translator.translate_reachable()?;
    translator.finish(prologue)
}

/// The kinds of a call's arguments, the receiver first.
pub(super) fn argument_kinds(has_receiver: bool, descriptor: &str) -> impl Iterator<Item = Kind> {
    let parameters = descriptor::parameters(descriptor).map(|it| Kind::of_value(BasicType::of(it)));
    has_receiver.then_some(Kind::Reference).into_iter().chain(parameters)
}

/// Starts a synchronized method. The lock has its own register, since local 0 may be overwritten.
fn take_lock(operands: &mut Operands, is_static: bool) -> Reg {
    let dst = operands.reserve();
    operands.emit(match is_static {
        true => Op::LoadOwnClass { dst },
        false => Op::Move { dst, src: 0, kind: Kind::Reference },
    });
    operands.emit(Op::MonitorEnter { object: dst });
    dst
}

struct Translator<'a> {
    code: &'a Bytecode,
    blocks: &'a Blocks,
    selector: Selector<'a>,
    /// For each block that has been reached, the stack at its start, within `entry_values`.
    entries: Vec<Option<Range<usize>>>,
    entry_values: Vec<Value>,
    fragments: Vec<Option<Fragment>>,
    pending: SmallVec<[usize; 16]>,
}

impl Translator<'_> {
    fn translate_reachable(&mut self) -> Result<(), FormatError> {
        self.reach(0)?;
        while let Some(block) = self.pending.pop() {
            let fragment = self.translate_block(block);
            self.fragments[block] = Some(fragment.map_err(at(self.selector.operands.offset))?);
        }
        Ok(())
    }

    fn translate_block(&mut self, block: usize) -> Result<Fragment, FormatError> {
        let (code, blocks) = (self.code, self.blocks);
        let mut has_handlers = false;
        for catch in blocks.catches(code, block) {
            has_handlers = true;
            let throwable = Source::Register(self.throwable_register(catch.target));
            self.selector.operands.start_block(&[Value::new(throwable, Kind::Reference)], false);
            self.reach(blocks.at(catch.target))?;
        }
        let entry = self.entries[block].clone().expect("a pending block has been reached");
        self.selector.operands.start_block(&self.entry_values[entry], has_handlers);
        let start = self.selector.operands.ops.len();

        let positions = blocks.positions(block);
        let last = positions.end - 1;
        for position in positions.start..last {
            self.select(position)?;
        }
        let next = self.translate_exit(block, last)?;
        let operands = &self.selector.operands;
        Ok(Fragment { ops: start..operands.ops.len(), next, offset: operands.offset })
    }

    /// Translates a block's last instruction, and gives the block that control then goes on to.
    fn translate_exit(&mut self, block: usize, last: usize) -> Result<Option<usize>, FormatError> {
        let operand_count = match self.code.instructions[last] {
            Instruction::If { with_zero: false, .. } => 2,
            Instruction::If { .. } | Instruction::Switch(_) => 1,
            Instruction::Return(_) | Instruction::Throw => return self.select(last).map(|()| None),
            ref other => {
                self.select(last)?;
                return self.go_on_to(match *other {
                    Instruction::Goto(target) => self.blocks.at(target),
                    _ => block + 1,
                });
            }
        };
        let mut successors = SmallVec::<[usize; 4]>::new();
        self.blocks.successors(self.code, block, |next| successors.push(next));
        if successors.iter().any(|&next| self.is_join(next)) {
            self.selector.operands.offset = self.code.offsets[last];
            self.selector.operands.settle(operand_count);
        }
        self.select(last)?;
        successors.into_iter().try_for_each(|next| self.reach(next))?;
        Ok(self.code.instructions[last].falls_through().then_some(block + 1))
    }

    fn go_on_to(&mut self, block: usize) -> Result<Option<usize>, FormatError> {
        let first = self.blocks.positions(block).start;
        // Returning at once spares `return a < b` a jump and a narrowing. An unlock cannot be
        // moved like that, as it would come under other handlers.
        if matches!(self.code.instructions[first], Instruction::Return(_))
            && self.selector.lock.is_none()
        {
            return self.select(first).map(|()| None);
        }
        if self.is_join(block) {
            self.selector.operands.settle(0);
        }
        self.reach(block)?;
        Ok(Some(block))
    }

    fn select(&mut self, position: usize) -> Result<(), FormatError> {
        self.selector.operands.offset = self.code.offsets[position];
        self.selector.select(&self.code.instructions[position])
    }

    /// Whether the block expects values in their homes. Otherwise it takes the stack as it is.
    fn is_join(&self, block: usize) -> bool {
        let is_handler = || self.code.catches.iter().any(|it| self.blocks.at(it.target) == block);
        self.blocks.arrivals(block) > 1 || is_handler()
    }

    /// Hands the current stack to a block.
    fn reach(&mut self, block: usize) -> Result<(), FormatError> {
        let stack = &self.selector.operands.stack;
        if let Some(entry) = self.entries[block].clone() {
            let kind = |value: &Value| value.kind;
            if !self.entry_values[entry].iter().map(kind).eq(stack.iter().map(kind)) {
                let offset = self.code.offsets[self.blocks.positions(block).start];
                return Err(unverifiable!("paths reach offset {offset} with different stacks"));
            }
        } else {
            let start = self.entry_values.len();
            self.entry_values.extend(stack);
            self.entries[block] = Some(start..self.entry_values.len());
            self.pending.push(block);
        }
        Ok(())
    }

    /// Where the handler at `position` wants its throwable: straight in a local, if it can.
    fn throwable_register(&mut self, position: u32) -> Reg {
        let is_only_a_handler = self.blocks.arrivals(self.blocks.at(position)) == 0;
        match self.code.instructions[position as usize] {
            Instruction::Store(Kind::Reference, slot) if is_only_a_handler => {
                self.selector.operands.local(slot)
            }
            _ => self.selector.operands.temporary(0),
        }
    }

    fn finish(mut self, prologue: Range<usize>) -> Result<Code, FormatError> {
        let ops = std::mem::take(&mut self.selector.operands.ops);
        let mut layout = Layout::new(ops, prologue, &self.fragments, self.blocks);
        for catch in &self.code.catches {
            let pc = |position| -> Pc { layout.start_of(self.blocks.at(position)) };
            let (start, end, target) = (pc(catch.start), pc(catch.end), pc(catch.target));
            if start < end {
                let dst = self.throwable_register(catch.target);
                layout.handlers.push(Handler {
                    start,
                    end,
                    target,
                    catch_index: catch.class_index,
                    dst,
                });
            }
        }
        let operands = &mut self.selector.operands;
        if let Some(lock) = self.selector.lock {
            operands.stack.clear();
            layout.unlock_on_throw(lock, operands.scratch());
        }
        let registers = u16::try_from(operands.register_count.max(1));
        let registers = registers.map_err(|_| unverifiable!("too many locals and stack slots"))?;
        Ok(layout.into_code(registers, &operands.locals))
    }
}
