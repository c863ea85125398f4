//! What an execution shows about the names of its objects: the variables that have held each, and
//! the fields that change and so cannot stand for one.

use std::sync::Arc;

use classfile::code::{CallKind, Op, Reg, Variable};
use rustc_hash::{FxHashMap, FxHashSet};
use vm::{Body, Ref, Stack, Vm, frame_flags, method_reference};

use super::Slot;

/// The objects that a long execution makes after so many go without the name of a variable.
const MAX_OBJECTS: usize = 50_000;
/// Beyond so many slots and moving objects, a name may follow a slot as it is at the end.
const MAX_CHANGES: usize = 200_000;

#[derive(Clone, Default)]
pub(crate) struct Sightings {
    variables: FxHashMap<Ref, Sighting>,
    /// The objects that the user's code has called the library on, in order.
    pub(super) receivers: Vec<Ref>,
    pub(super) written: FxHashSet<Slot>,
    /// The objects that have been put into a shared slot, or taken out of one.
    moving: FxHashSet<Ref>,
    /// The variables of each method that hold references, by its id.
    tables: FxHashMap<u32, Arc<[Variable]>>,
}

/// The least is the best: an outer method says what an object is, and an inner one only what it
/// is used as.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    is_this: bool,
    /// How many frames of the user's lie below.
    depth: usize,
    is_in_other_thread: bool,
    serial: usize,
    name: &'static str,
}

impl Sightings {
    /// Before an op of the user's, takes note of the variables whose scope begins there.
    pub fn add_new_variables(&mut self, vm: &Vm) {
        let frame = vm.running.stack.top();
        let offset = |pc| u32::from(frame.body.bytecode_offset(pc));
        let (before, now) = (frame.pc.checked_sub(1).map(offset), offset(frame.pc));
        if before == Some(now) {
            return;
        }
        for variable in &*self.table(frame.body) {
            if before < Some(variable.scope.start) {
                self.add(
                    vm,
                    &vm.running.stack,
                    vm.running.stack.frames.len() - 1,
                    vm.running.thread,
                    variable,
                );
            }
        }
    }

    pub fn add_live_variables(&mut self, vm: &Vm) {
        for (thread, state) in vm.state.threads.iter().enumerate() {
            let frames = state.stack.frames.iter().enumerate();
            for (index, frame) in frames.filter(|(_, it)| it.body.method.class.is_user_code) {
                for variable in &*self.table(frame.body) {
                    self.add(vm, &state.stack, index, thread, variable);
                }
            }
        }
    }

    pub fn add_receiver(&mut self, object: Ref) {
        if self.receivers.len() < MAX_OBJECTS && self.receivers.last() != Some(&object) {
            self.receivers.push(object);
        }
    }

    /// For a slot that holds references.
    pub fn add_write(&mut self, slot: Slot, values: impl IntoIterator<Item = Ref>) {
        if self.written.len() + self.moving.len() < MAX_CHANGES {
            self.written.insert(slot);
            self.moving.extend(values);
        }
    }

    /// Each object with the name of its variable, the best first. What moves between slots passes
    /// through many variables, so only one of the program's first method names it.
    pub(super) fn variables(&self) -> Vec<(Ref, &'static str)> {
        let mut all: Vec<_> = self.variables.iter().map(|(&object, &it)| (it, object)).collect();
        all.retain(|&(it, object)| {
            it.is_this || it.depth == 0 && !it.is_in_other_thread || !self.is_moving(object)
        });
        all.sort_unstable();
        all.into_iter().map(|(sighting, object)| (object, sighting.name)).collect()
    }

    pub(super) fn is_moving(&self, object: Ref) -> bool {
        self.moving.contains(&object)
    }

    /// Whether a variable of a thread's first method holds the object.
    pub(super) fn is_declared(&self, object: Ref) -> bool {
        self.variables.get(&object).is_some_and(|it| it.depth == 0 && !it.is_this)
    }

    fn add(&mut self, vm: &Vm, stack: &Stack, index: usize, thread: usize, variable: &Variable) {
        const DEEPEST: usize = 8;
        let frame = &stack.frames[index];
        let is_in_scope = variable.scope.contains(&frame.body.bytecode_offset(frame.pc).into());
        let called = || receiver_of_call(vm, stack, index).filter(|it| it.0 == variable.register);
        let object = stack.live_reference(index, variable.register).or_else(|| Some(called()?.1));
        let object = object.filter(|it| !it.is_null());
        let Some(object) = object.filter(|_| is_in_scope && self.variables.len() < MAX_OBJECTS)
        else {
            return;
        };
        let below = stack.frames[..index].iter().filter(|it| it.body.method.class.is_user_code);
        let sighting = Sighting {
            is_this: variable.name == "this",
            depth: below.take(DEEPEST).count(),
            is_in_other_thread: thread != 0,
            serial: self.variables.len(),
            name: variable.name,
        };
        self.variables.entry(object).and_modify(|it| *it = sighting.min(*it)).or_insert(sighting);
    }

    fn table(&mut self, body: &'static Body) -> Arc<[Variable]> {
        let (method, code) = (body.method, &body.code);
        let read = || {
            let all = code.variables(method.file(), method.member).into_iter();
            // The constructor of an inner class has a variable that no source names.
            let all = all.filter(|it| !it.name.starts_with("this$"));
            all.filter(|it| it.descriptor.starts_with(['L', '['])).collect()
        };
        Arc::clone(self.tables.entry(method.id).or_insert_with(read))
    }
}

/// The register and the receiver of the call that a frame is in. The frame itself may no longer
/// need that object, so it is looked for in the library's frames above.
pub(crate) fn receiver_of_call(vm: &Vm, stack: &Stack, depth: usize) -> Option<(Reg, Ref)> {
    let frame = &stack.frames[depth];
    let Op::Invoke { call, .. } = &frame.body.code.ops[frame.pc as usize] else { return None };
    if !matches!(call.kind, CallKind::Virtual | CallKind::Interface) {
        return None;
    }
    let named = method_reference(frame.body.method.source, call.index).ok()?.0.class;
    let is_library = |&above: &usize| {
        let frame = &stack.frames[above];
        !frame.body.method.class.is_user_code && frame.flags & frame_flags::RETRY == 0
    };
    let above = (depth + 1..stack.frames.len()).take_while(is_library);
    let receiver = above.filter_map(|above| stack.receiver(above)).find(|&object| {
        let class = vm.class_of(object);
        class.lineage().chain(class.all_interfaces.iter().copied()).any(|it| it.name == named)
    });
    Some((call.arguments[0], receiver?))
}
