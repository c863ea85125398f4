//! Follows the frames of each thread, and their local variables.

use classfile::code::Reg;
use classfile::descriptor::BasicType;
use vm::{Ref, Stack, Vm, widen};

use super::history::History;
use super::methods::{Methods, Outline, Scope, type_of};
use super::objects::{BYTES_PER_CELL, Objects};
use super::recording::{Cell, Frame, FrameId, Key, ThreadId, Value};

#[derive(Default)]
pub(super) struct Stacks {
    pub frames: Vec<Frame>,
    /// About how much memory they take.
    pub bytes: usize,
    /// By thread, one for each frame of the VM.
    open: Vec<Vec<Open>>,
    /// The registers that the running thread has written since the last update, with their depths.
    written: Vec<(usize, Reg)>,
}

struct Open {
    /// `None` for a hidden frame.
    id: Option<FrameId>,
    /// The innermost frame up to here that is not hidden, and the innermost of the user's.
    visible: Option<FrameId>,
    of_user: Option<FrameId>,
    /// What each local's register held when it was last read.
    registers: Vec<Option<(BasicType, u64)>>,
}

impl Stacks {
    pub fn note_write(&mut self, depth: usize, register: Reg) {
        if !self.written.contains(&(depth, register)) {
            self.written.push((depth, register));
        }
    }

    /// Takes down a stack whose first `kept` frames are still the same calls, and returns its top.
    /// `is_late` says that the recorder has missed what went before.
    pub fn update(
        &mut self,
        vm: &Vm,
        (number, thread): (usize, ThreadId),
        kept: usize,
        is_late: bool,
        methods: &mut Methods,
        objects: &mut Objects,
    ) -> Option<FrameId> {
        let stack = vm.stack_of(number);
        self.open.resize_with(self.open.len().max(thread + 1), Vec::new);
        let (open, written) = (&mut self.open[thread], std::mem::take(&mut self.written));
        open.truncate(kept.min(stack.frames.len()));
        for depth in open.len().saturating_sub(1)..stack.frames.len() {
            let outline = methods.outline(stack.frames[depth].body);
            if depth == open.len() {
                open.push(Open::new(open.last(), outline, &mut self.frames, thread, objects.step));
                self.bytes += size_of::<Frame>() + outline.locals.len() * BYTES_PER_CELL;
            }
            let pc = stack.frames[depth].pc;
            if let Some(id) = open[depth].id.filter(|_| !outline.is_unwinding(pc)) {
                self.frames[id].line.set(objects.step, outline.line(pc));
                let reading = Reading { vm, stack, depth, is_late, written: &written };
                reading.read_locals(outline, &mut open[depth], &mut self.frames[id], objects);
            }
        }
        open.last()?.visible
    }

    pub fn innermost_of_user(&self, thread: ThreadId) -> Option<FrameId> {
        self.open.get(thread)?.last()?.of_user
    }

    pub fn forget(&mut self, thread: ThreadId) {
        self.open.get_mut(thread).map(std::mem::take);
    }
}

impl Open {
    fn new(
        caller: Option<&Self>,
        outline: &Outline,
        frames: &mut Vec<Frame>,
        thread: ThreadId,
        step: u32,
    ) -> Self {
        let (visible, of_user) = caller.map_or((None, None), |it| (it.visible, it.of_user));
        let id = outline.id.map(|method| {
            let locals = outline.locals.iter().map(|it| Cell::new(Key::Name(it.name.clone())));
            let (since, line, locals) = (step as usize, History::default(), locals.collect());
            frames.push(Frame { method, thread, caller: visible, since, line, locals });
            frames.len() - 1
        });
        Self {
            id,
            visible: id.or(visible),
            of_user: id.filter(|_| outline.has_steps).or(of_user),
            registers: vec![None; outline.locals.len()],
        }
    }
}

struct Reading<'a> {
    vm: &'a Vm,
    stack: &'a Stack,
    depth: usize,
    is_late: bool,
    written: &'a [(usize, Reg)],
}

impl Reading<'_> {
    /// The object in a dead register may have been collected, and its address used again. So such
    /// a register is read only when it has changed, which it cannot have since a collection.
    fn read_locals(
        &self,
        outline: &Outline,
        open: &mut Open,
        to: &mut Frame,
        objects: &mut Objects,
    ) {
        let frame = &self.stack.frames[self.depth];
        let offset = u32::from(frame.body.bytecode_offset(frame.pc));
        for (position, local) in outline.locals.iter().enumerate() {
            let mut live = self.stack.live_registers(self.depth).iter();
            let live_kind = live.find(|it| it.0 == local.register).map(|it| it.1);
            let basic_type = match &local.scope {
                Scope::Declared(of, scope) => scope.contains(&offset).then_some(*of),
                Scope::WhileLive => live_kind.map(type_of),
            };
            let bits = self.stack.registers[frame.base as usize + usize::from(local.register)];
            let now = basic_type.map(|of| (of, widen(of, bits)));
            if std::mem::replace(&mut open.registers[position], now) == now {
                if now.is_some() && self.written.contains(&(self.depth, local.register)) {
                    objects.mark_written(&mut to.locals[position]);
                }
                continue;
            }
            let value = match now {
                Some((BasicType::Reference, bits))
                    if live_kind.map(type_of) != Some(BasicType::Reference)
                        && bits != 0
                        && (self.is_late || !self.vm.state.heap.has(Ref(bits as u32))) =>
                {
                    Value::Absent
                }
                Some((of, bits)) => objects.value(self.vm, of, bits),
                None => Value::Absent,
            };
            to.locals[position].value.set(objects.step, value);
        }
    }
}
