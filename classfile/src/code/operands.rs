//! The operand stack at translation time.
//!
//! Pushing a constant or a local emits nothing: the stack only notes where the value is. A result
//! goes to a temporary register. Where paths meet, the value at each depth is in that depth's own
//! temporary, its home.

use smallvec::{SmallVec, smallvec};

use super::{Kind, Op, Reg};
use crate::descriptor::BasicType;
use crate::error::{FormatError, unverifiable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Register(Reg),
    Constant(u64),
}

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub source: Source,
    pub kind: Kind,
    /// The type that the value is known to be in the range of, which spares narrowing it.
    pub range: Option<BasicType>,
}

impl Value {
    pub fn new(source: Source, kind: Kind) -> Self {
        Self { source, kind, range: None }
    }
}

/// The stack, the registers that stand behind it, and the ops emitted so far.
pub(super) struct Operands {
    pub stack: Vec<Value>,
    /// Each op with its bytecode offset.
    pub ops: Vec<(Op, u16)>,
    /// The offset of the instruction being translated.
    pub offset: u16,
    /// May exceed what a [`Reg`] can name, which the translation checks at its end.
    pub register_count: usize,
    /// By slot and by depth. A register is handed out on first use, to keep frames small.
    pub locals: SmallVec<[Option<Reg>; 16]>,
    temporaries: SmallVec<[Option<Reg>; 16]>,
    block_start: usize,
    block_has_handlers: bool,
}

impl Operands {
    pub fn new(arguments: &[Kind], max_locals: u16, expected_ops: usize) -> Self {
        let mut locals = smallvec![None; max_locals.into()];
        let mut slot = 0;
        for (register, kind) in arguments.iter().enumerate() {
            locals[slot] = Some(register as Reg);
            slot += kind.slots();
        }
        Self {
            stack: Vec::with_capacity(8),
            ops: Vec::with_capacity(expected_ops),
            offset: 0,
            register_count: arguments.len(),
            locals,
            temporaries: SmallVec::new(),
            block_start: 0,
            block_has_handlers: false,
        }
    }

    pub fn start_block(&mut self, stack: &[Value], has_handlers: bool) {
        self.stack.clear();
        self.stack.extend(stack);
        self.block_start = self.ops.len();
        self.block_has_handlers = has_handlers;
    }

    pub fn emit(&mut self, op: Op) {
        self.ops.push((op, self.offset));
    }

    /// Emits an op and pushes its result, if it has one.
    pub fn produce(&mut self, kind: Option<Kind>, op: impl FnOnce(Reg) -> Op) {
        let dst = match kind {
            Some(_) => self.free_temporary(self.stack.len()),
            None => self.scratch(),
        };
        self.emit(op(dst));
        self.stack.extend(kind.map(|kind| Value::new(Source::Register(dst), kind)));
    }

    /// Like [`Self::produce`], for a result that is sure to be in the range of its type.
    pub fn produce_typed(&mut self, basic_type: BasicType, op: impl FnOnce(Reg) -> Op) {
        self.produce(Kind::of(basic_type), op);
        if let (Some(_), Some(top)) = (Kind::of(basic_type), self.stack.last_mut()) {
            top.range = Some(basic_type);
        }
    }

    pub fn push_constant(&mut self, kind: Kind, bits: u64) {
        self.stack.push(Value::new(Source::Constant(bits), kind));
    }

    /// Checks that the stack ends with values of these kinds, and gives the depth of the first.
    pub fn expect(&self, kinds: &[Kind]) -> Result<usize, FormatError> {
        let depth = self.stack.len().checked_sub(kinds.len()).ok_or_else(underflow)?;
        match self.stack[depth..].iter().zip(kinds).find(|(value, kind)| value.kind != **kind) {
            Some((value, kind)) => Err(unverifiable!("the stack holds {}, not {kind}", value.kind)),
            None => Ok(depth),
        }
    }

    /// Pops operands, given deepest first, into registers that are safe until the next op writes.
    pub fn pop<const N: usize>(&mut self, kinds: [Kind; N]) -> Result<[Reg; N], FormatError> {
        let depth = self.expect(&kinds)?;
        let registers = std::array::from_fn(|operand| self.register_at(depth + operand));
        self.stack.truncate(depth);
        Ok(registers)
    }

    pub fn pop_many(&mut self, kinds: &[Kind]) -> Result<Box<[Reg]>, FormatError> {
        let depth = self.expect(kinds)?;
        let registers = (depth..self.stack.len()).map(|depth| self.register_at(depth)).collect();
        self.stack.truncate(depth);
        Ok(registers)
    }

    /// The register of a value, which a constant is first loaded into.
    pub fn register_at(&mut self, depth: usize) -> Reg {
        match self.stack[depth].source {
            Source::Register(register) => register,
            Source::Constant(_) => {
                let register = self.free_temporary(depth);
                self.relocate(depth, register);
                register
            }
        }
    }

    pub fn load(&mut self, kind: Kind, slot: u16) {
        let source = Source::Register(self.local(slot));
        self.stack.push(Value::new(source, kind));
    }

    pub fn store(&mut self, kind: Kind, slot: u16) -> Result<(), FormatError> {
        let depth = self.expect(&[kind])?;
        let local = self.local(slot);
        let source = self.stack[depth].source;
        if source != Source::Register(local) && !self.redirect_result(source, local) {
            self.vacate(local);
            self.relocate(depth, local);
        }
        self.stack.pop();
        Ok(())
    }

    pub fn increment(&mut self, slot: u16, amount: i16) {
        let local = self.local(slot);
        self.vacate(local);
        self.emit(Op::IntAddConst { dst: local, a: local, b: amount.into() });
    }

    /// Makes the op that has just computed `source` write to `local` instead, if nothing can tell.
    fn redirect_result(&mut self, source: Source, local: Reg) -> bool {
        let Source::Register(result) = source else { return false };
        if !self.temporaries.contains(&Some(result)) || self.is_in_use(local) {
            return false;
        }
        match &mut self.ops[self.block_start..] {
            // If the cast fails, the local has been written too early, which a handler could see.
            [.., (op, _), (Op::CheckCast { src, .. }, _)]
                if !self.block_has_handlers && *src == result && op.writes() == Some(result) =>
            {
                *src = local;
                op.destination_mut().into_iter().for_each(|dst| *dst = local);
            }
            [.., (op, _)] if op.writes() == Some(result) => {
                op.destination_mut().into_iter().for_each(|dst| *dst = local);
            }
            _ => return false,
        }
        self.rename(result, local);
        true
    }

    pub fn discard(&mut self, slots: u8) -> Result<(), FormatError> {
        let depth = self.depth_below(self.stack.len(), slots)?;
        self.stack.truncate(depth);
        Ok(())
    }

    pub fn duplicate(&mut self, slots: u8, under: u8) -> Result<(), FormatError> {
        let copied = self.depth_below(self.stack.len(), slots)?;
        let destination = self.depth_below(copied, under)?;
        let count = self.stack.len() - copied;
        self.stack.extend_from_within(copied..);
        self.stack[destination..].rotate_right(count);
        Ok(())
    }

    pub fn swap(&mut self) -> Result<(), FormatError> {
        let top = self.depth_below(self.stack.len(), 1)?;
        let below = self.depth_below(top, 1)?;
        self.stack.swap(top, below);
        Ok(())
    }

    /// The depth that lies `slots` bytecode slots below `depth`.
    fn depth_below(&self, mut depth: usize, slots: u8) -> Result<usize, FormatError> {
        let mut left = usize::from(slots);
        while left > 0 {
            depth = depth.checked_sub(1).ok_or_else(underflow)?;
            let rest = left.checked_sub(self.stack[depth].kind.slots());
            left = rest.ok_or_else(|| unverifiable!("a long or a double on the stack is split"))?;
        }
        Ok(depth)
    }

    /// Moves all values but the top `spared` to their homes.
    pub fn settle(&mut self, spared: usize) {
        for depth in 0..self.stack.len().saturating_sub(spared) {
            let home = self.temporary(depth);
            if self.stack[depth].source != Source::Register(home) {
                self.vacate(home);
                self.relocate(depth, home);
            }
            self.stack[depth].range = None;
        }
    }

    /// Moves the values in `register` elsewhere, since it is about to be overwritten.
    fn vacate(&mut self, register: Reg) {
        let source = Source::Register(register);
        if let Some(depth) = self.stack.iter().position(|value| value.source == source) {
            let refuge = self.free_temporary(depth);
            self.relocate(depth, refuge);
            self.rename(register, refuge);
        }
    }

    fn relocate(&mut self, depth: usize, dst: Reg) {
        let Value { source, kind, .. } = self.stack[depth];
        self.emit(match source {
            Source::Register(src) => Op::Move { dst, src, kind },
            Source::Constant(bits) => Op::Const { dst, bits },
        });
        self.stack[depth].source = Source::Register(dst);
    }

    fn rename(&mut self, old: Reg, new: Reg) {
        for value in self.stack.iter_mut().filter(|value| value.source == Source::Register(old)) {
            value.source = Source::Register(new);
        }
    }

    fn is_in_use(&self, register: Reg) -> bool {
        self.stack.iter().any(|value| value.source == Source::Register(register))
    }

    /// The home of `depth`, or the next one up that holds nothing.
    fn free_temporary(&mut self, mut depth: usize) -> Reg {
        loop {
            let register = self.temporary(depth);
            if !self.is_in_use(register) {
                return register;
            }
            depth += 1;
        }
    }

    /// A register that holds nothing, and is not new if that can be helped.
    pub fn scratch(&mut self) -> Reg {
        let idle = self.temporaries.iter().flatten().copied().find(|&it| !self.is_in_use(it));
        idle.unwrap_or_else(|| self.free_temporary(0))
    }

    pub fn temporary(&mut self, depth: usize) -> Reg {
        if depth >= self.temporaries.len() {
            self.temporaries.resize(depth + 1, None);
        }
        *self.temporaries[depth].get_or_insert_with(|| allocate(&mut self.register_count))
    }

    pub fn local(&mut self, slot: u16) -> Reg {
        *self.locals[usize::from(slot)].get_or_insert_with(|| allocate(&mut self.register_count))
    }

    /// A register that is neither a local nor a temporary.
    pub fn reserve(&mut self) -> Reg {
        allocate(&mut self.register_count)
    }
}

fn allocate(count: &mut usize) -> Reg {
    *count += 1;
    (*count - 1) as Reg
}

#[cold]
fn underflow() -> FormatError {
    unverifiable!("the stack holds too few values")
}
