//! Notices writes as they happen. One that stores the value which is already there changes no
//! state, and yet it is the very write that loses an update.

use classfile::code::{Op, Pc, Reg};
use vm::{ARRAY_BASE_OFFSET, Access, Location, Ref, Value as _, Variable, Vm};

use crate::views::Slot;

pub(super) enum Write {
    /// To a register of the running frame.
    Register(Reg),
    Slot(Ref, Slot),
    /// To a static field, by the names of its class and of itself.
    Static(&'static str, &'static str),
}

/// Follows the user's own ops, since the VM does not report a write to an unshared object.
#[derive(Default)]
pub(super) struct OwnWrites {
    /// The op that each frame was last about to run, by the number of its thread and by its depth.
    reached: Vec<Vec<Option<Pc>>>,
}

impl OwnWrites {
    /// What the running frame has written with the op that it has just completed. An op that is
    /// only about to run may yet be suspended, or throw.
    pub fn completed(&mut self, vm: &Vm) -> Option<Write> {
        let (stack, thread) = (&vm.running.stack, vm.running.thread);
        self.reached.resize_with(self.reached.len().max(thread + 1), Vec::new);
        self.reached[thread].resize(stack.frames.len(), None);
        let frame = stack.top();
        let last = self.reached[thread].last_mut()?.replace(frame.pc);
        let op = &frame.body.code.ops[last.filter(|last| last + 1 == frame.pc)? as usize];
        let bits = |register: Reg| stack.registers[frame.base as usize + usize::from(register)];
        let field = |index| frame.body.method.source.constant(index).ok()?.member();
        Some(match *op {
            Op::PutField { object, index, .. } => Write::Slot(
                Ref::from_register(bits(object)),
                Slot::Field(field(index)?.name.into()),
            ),
            Op::ArrayStore { array, position, .. } => {
                let index = i32::from_register(bits(position)) as usize;
                Write::Slot(Ref::from_register(bits(array)), Slot::Index(index))
            }
            Op::PutStatic { index, .. } => {
                field(index).map(|it| Write::Static(it.class, it.name))?
            }
            _ => Write::Register(op.writes()?),
        })
    }
}

/// The field or the element of its object that an access is to.
pub(super) fn slot_of(vm: &Vm, access: Access) -> Option<Slot> {
    Some(match vm.program.location(access.location) {
        Location::Field(field) => Slot::Field(field.name.into()),
        Location::Elements(_) => {
            let size = Variable::of_access(vm, access)?.basic_type().size();
            Slot::Index((access.start as usize - ARRAY_BASE_OFFSET as usize) / size)
        }
    })
}
