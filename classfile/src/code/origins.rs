//! Finds the instruction that pushed each stack slot, for the messages of null pointer exceptions.

use super::bytecode::Bytecode;
use super::{CallKind, Kind};
use crate::descriptor::{self, BasicType};
use crate::instruction::Instruction;
use crate::pool::{Constant, ConstantPool};

/// What is known before one instruction.
#[derive(Clone, Default)]
pub(super) struct Origins {
    /// The position of the instruction behind each slot; `None` where paths disagree.
    stack: Vec<Option<usize>>,
    /// A bit for each of the first 64 locals that has been stored to.
    written: u64,
}

impl Origins {
    /// The origin of the slot that lies `slots` below the top.
    pub fn below_top(&self, slots: usize) -> Option<usize> {
        *self.stack.iter().rev().nth(slots)?
    }

    pub fn is_written(&self, slot: u16) -> bool {
        slot >= 64 || self.written >> slot & 1 != 0
    }

    fn merge(&mut self, other: &Self) {
        self.written |= other.written;
        for (own, other) in self.stack.iter_mut().zip(&other.stack) {
            own.take_if(|own| Some(*own) != *other);
        }
    }

    fn step(
        &mut self,
        pool: &ConstantPool,
        position: usize,
        instruction: &Instruction,
    ) -> Option<()> {
        let height = self.stack.len();
        match *instruction {
            Instruction::Dup { slots, under } => {
                let copied = height.checked_sub(slots.into())?;
                self.stack.extend_from_within(copied..);
                self.stack[copied.checked_sub(under.into())?..].rotate_right(slots.into());
            }
            Instruction::Swap => self.stack[height.checked_sub(2)?..].reverse(),
            _ => {
                let (popped, pushed) = stack_effect(pool, instruction)?;
                self.stack.truncate(height.checked_sub(popped)?);
                self.stack.extend(std::iter::repeat_n(Some(position), pushed));
            }
        }
        if let Instruction::Store(kind, slot @ ..64) = *instruction {
            self.written |= if kind == Kind::Wide { 0b11 } else { 0b1 } << slot;
        }
        Some(())
    }
}

/// Sweeps the code in order until it gets to `goal`.
///
/// That is no fixed point: a store later in a loop goes unseen, as it does in HotSpot's messages.
pub(super) fn trace(pool: &ConstantPool, code: &Bytecode, goal: usize) -> Vec<Option<Origins>> {
    let mut before = vec![None; code.instructions.len() + 1];
    before[0] = Some(Origins::default());
    for catch in &code.catches {
        before[catch.target as usize].get_or_insert(Origins { stack: vec![None], written: 0 });
    }
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (position, instruction) in code.instructions.iter().enumerate() {
            let Some(mut origins) = before[position].clone() else { continue };
            if position == goal {
                return before;
            }
            if origins.step(pool, position, instruction).is_none() {
                continue;
            }
            let mut flow_to = |next: u32| {
                match &before[next as usize] {
                    Some(known) => origins.merge(known),
                    None => has_grown = true,
                }
                before[next as usize] = Some(origins.clone());
            };
            if instruction.falls_through() {
                flow_to(position as u32 + 1);
            }
            instruction.targets(flow_to);
        }
    }
    before
}

/// The slots that an instruction pops, and those that it pushes.
pub(super) fn stack_effect(
    pool: &ConstantPool,
    instruction: &Instruction,
) -> Option<(usize, usize)> {
    use Instruction::*;
    let slots = |descriptor: &str| usize::from(BasicType::of(descriptor).slots());
    let field = |index| descriptor_at(pool, index).map(slots);
    Some(match *instruction {
        // These keep the origins of what they touch.
        Nop | Increment(..) | Goto(_) | Ret(_) | CheckCast(_) | Dup { .. } | Swap => (0, 0),
        Push(kind, _) | Load(kind, _) => (0, kind.slots()),
        LoadConstant { is_wide, .. } => (0, 1 + usize::from(is_wide)),
        Jsr(_) | New(_) => (0, 1),
        Store(kind, _) => (kind.slots(), 0),
        Return(kind) => (kind.map_or(0, Kind::slots), 0),
        ArrayLoad(element) => (2, element.slots().into()),
        ArrayStore(element) => (2 + usize::from(element.slots()), 0),
        Pop { slots } => (slots.into(), 0),
        Binary(op) => {
            let [a, b, result] = op.kinds().map(Kind::slots);
            (a + b, result)
        }
        Unary(op) => op.kinds().map(Kind::slots).into(),
        If { with_zero, .. } => (2 - usize::from(with_zero), 0),
        Switch(_) | Throw | MonitorEnter | MonitorExit => (1, 0),
        GetStatic(index) => (0, field(index)?),
        PutStatic(index) => (field(index)?, 0),
        GetField(index) => (1, field(index)?),
        PutField(index) => (1 + field(index)?, 0),
        Invoke(kind, index) => {
            let descriptor = descriptor_at(pool, index)?;
            let receiver = usize::from(!matches!(kind, CallKind::Static | CallKind::Dynamic));
            let parameters: usize = descriptor::parameters(descriptor).map(slots).sum();
            (receiver + parameters, slots(descriptor::return_type(descriptor)))
        }
        NewPrimitiveArray(_) | NewReferenceArray(_) | ArrayLength | InstanceOf(_) => (1, 1),
        NewMultiArray { dimensions, .. } => (dimensions.into(), 1),
    })
}

fn descriptor_at(pool: &ConstantPool, index: u16) -> Option<&'static str> {
    match pool.get(index).ok()? {
        Constant::InvokeDynamic(site) => Some(site.descriptor),
        other => Some(other.member()?.descriptor),
    }
}
