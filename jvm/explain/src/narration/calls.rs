//! Follows the calls that the user's code makes into libraries.

use std::sync::Arc;

use classfile::code::{CallKind, Op, Pc};
use classfile::descriptor::{self, BasicType};
use vm::{Frame, Ref, Value, Vm, frame_flags, method_reference};

use super::{Call, Doings, EntryId, MAX_THROWABLES, Narration, What};
use crate::naming::receiver_of_call;

/// A call that a frame of the user's has begun since the first step, or that has had an event.
#[derive(Clone)]
pub(super) struct OpenCall {
    depth: usize,
    pc: Pc,
    /// It is made at the first event, and most calls have none.
    told: Option<Arc<Call>>,
}

pub(super) fn op_of(frame: &Frame) -> &'static Op {
    &frame.body.code.ops[frame.pc as usize]
}

impl Narration {
    /// Before an op of the user's.
    pub(super) fn follow_calls(&mut self, vm: &Vm) {
        let (frame, depth) = (vm.running.stack.top(), vm.running.stack.frames.len() - 1);
        let open = self.open_calls.entry(vm.running.thread).or_default();
        if open.last().is_some_and(|call| (call.depth, call.pc) == (depth, frame.pc)) {
            return;
        }
        if let Some(OpenCall { pc, told: Some(call), .. }) = open.pop_if(|call| call.depth >= depth)
            && let Op::Invoke { dst, .. } = frame.body.code.ops[pc as usize]
        {
            let of = BasicType::of(descriptor::return_type(call.callee.descriptor));
            let bits = vm.running.stack.registers[frame.base as usize + usize::from(dst)];
            let id =
                self.add(vm, What::Return(call, (of != BasicType::Void).then_some((of, bits))));
            // The frame has moved on, perhaps to another line.
            let place = self.events.get_mut(&id).and_then(|event| event.places.first_mut());
            if let Some(place) = place.filter(|place| place.method == frame.body.method) {
                place.bytecode_offset = frame.body.bytecode_offset(pc);
            }
        }
        if matches!(op_of(frame), Op::Invoke { .. }) {
            let call = OpenCall { depth, pc: frame.pc, told: None };
            self.open_calls.entry(vm.running.thread).or_default().push(call);
        }
    }

    /// A throwable has got to the top frame, which is the user's.
    pub(super) fn follow_throwable(&mut self, vm: &Vm, throwable: Ref) {
        if self.thrown.len() >= MAX_THROWABLES {
            self.thrown.retain(|&known| known == throwable);
        }
        let is_new = self.thrown.insert(throwable);
        let call = if is_new { self.current_call(vm) } else { None };
        let depth = vm.running.stack.frames.len() - 1;
        self.open_calls.entry(vm.running.thread).or_default().pop_if(|call| call.depth >= depth);
        if is_new {
            self.add(vm, What::Throw(call, throwable));
        }
    }

    /// The event that collects what the library does just now, if that is for a call of the user's.
    pub(super) fn doings(&mut self, vm: &Vm) -> Option<(EntryId, Arc<Call>, &mut Doings)> {
        let call = self.current_call(vm)?;
        let goes_on = self.step_events > 0 && {
            let last = self.events().next_back()?;
            last.step.is_none() == self.is_probing
                && matches!(&last.what, What::InCall(known, _) if known.id == call.id)
        };
        if !goes_on {
            self.add(vm, What::InCall(Arc::clone(&call), Doings::default()));
        }
        let last = self.events.values_mut().next_back()?;
        let What::InCall(_, doings) = &mut last.what else { return None };
        Some((last.id, call, doings))
    }

    fn current_call(&mut self, vm: &Vm) -> Option<Arc<Call>> {
        let frames = &vm.running.stack.frames;
        let depth = frames.iter().rposition(|frame| self.focus.follows(frame))?;
        // The VM loads or initialises a class before the call.
        if frames.get(depth + 1).is_some_and(|callee| callee.flags & frame_flags::RETRY != 0) {
            return None;
        }
        let open = self.open_calls.entry(vm.running.thread).or_default();
        let has_seen_it_begin = open.last().is_some_and(|call| call.depth == depth);
        if let Some(told) =
            open.last().and_then(|call| call.told.clone()).filter(|_| has_seen_it_begin)
        {
            return Some(told);
        }
        let call = Arc::new(read_call(vm, depth, has_seen_it_begin, self.next_id)?);
        open.pop_if(|_| has_seen_it_begin);
        open.push(OpenCall { depth, pc: frames[depth].pc, told: Some(Arc::clone(&call)) });
        if let Some(receiver) = call.receiver.filter(|it| !it.is_null()) {
            self.sightings.add_receiver(receiver);
        }
        Some(call)
    }
}

/// The caller's registers keep the arguments during a call. But of those that it had at the first
/// step, only the live ones were stored.
fn read_call(vm: &Vm, depth: usize, is_intact: bool, id: EntryId) -> Option<Call> {
    let (stack, frame) = (&vm.running.stack, &vm.running.stack.frames[depth]);
    let Op::Invoke { call, .. } = op_of(frame) else { return None };
    if call.kind == CallKind::Dynamic {
        return None;
    }
    let callee = method_reference(frame.body.method.source, call.index).ok()?.0;
    let mut registers = call.arguments.iter().zip(&call.argument_kinds);
    let mut next = || {
        let (&register, &kind) = registers.next()?;
        if is_intact || stack.live_registers(depth).contains(&(register, kind)) {
            return Some(stack.registers[frame.base as usize + usize::from(register)]);
        }
        receiver_of_call(vm, stack, depth)
            .filter(|it| it.0 == register)
            .map(|it| it.1.to_register())
    };
    let receiver = (call.kind != CallKind::Static).then(|| Ref::from_register(next().unwrap_or(0)));
    let types = descriptor::parameters(callee.descriptor).map(BasicType::of);
    let arguments = types.map(|of| Some((of, next()?))).collect();
    Some(Call { id, callee, receiver, arguments })
}
