//! Finds the locks that a thread holds, and where it took them.

use classfile::code::{Op, Pc};
use execution::{Logged, LoggedKind};
use vm::{CodePlace, Frame, Lock, Ref, StackFrame, Vm};

use super::wording::Narrator;
use super::{EntryId, What};
use crate::findings::HeldLock;

impl Narrator<'_> {
    /// Its monitors, the outermost first, and then the locks of the library.
    pub fn held_locks(&mut self, thread: usize) -> Vec<HeldLock> {
        let (vm, holds) = (self.vm, self.vocabulary().holds);
        let owner = vm.state.threads[thread].status.object;
        let of_library = self.names.locks().iter().filter(|&&it| holds(vm, thread, it));
        let mut locks = held_monitors(vm, thread);
        locks.extend(of_library.map(|&lock| (lock, self.taking_of(owner, lock), false)));
        let named =
            |(lock, since, is_by_method)| HeldLock { name: self.object(lock), since, is_by_method };
        locks.into_iter().map(named).collect()
    }

    /// The same for the thread of the last event in a log.
    pub fn locks_held_after(&mut self, log: &[Logged]) -> Vec<HeldLock> {
        let thread = log.last().map(|event| event.thread);
        let mut held = Vec::new();
        for event in log.iter().filter(|event| Some(event.thread) == thread) {
            match event.kind {
                LoggedKind::Acquire(Lock::Monitor(lock) | Lock::Library(lock)) => {
                    held.push((lock, event.stack.iter().find(|it| it.method.class.is_user_code)));
                }
                LoggedKind::Release(Lock::Monitor(lock) | Lock::Library(lock)) => {
                    held.retain(|it| it.0 != lock)
                }
                _ => {}
            }
        }
        let named = |(lock, since): (Ref, Option<&CodePlace>)| HeldLock {
            name: self.object(lock),
            since: since.map(|it| it.describe()),
            is_by_method: false,
        };
        held.into_iter().map(named).collect()
    }

    /// The last call by which a thread took a lock of the library.
    pub fn taking_of(&self, thread: Ref, lock: Ref) -> Option<StackFrame> {
        let taking = self.narration.unbroken_past_of(thread, EntryId::MAX).find(|event| {
            matches!(event.what, What::Return(..))
                && event.call().is_some_and(|call| {
                    let verb = call.callee.name.trim_start_matches("try").to_lowercase();
                    (verb.starts_with("lock") || verb.starts_with("acquire"))
                        && call
                            .receiver
                            .is_some_and(|it| self.names.whole(it) == self.names.whole(lock))
                })
        });
        taking?.place()
    }
}

/// The frames tell this by themselves, so it needs no history. The flag is
/// [`HeldLock::is_by_method`]: the lock of a method has a register that no variable has.
fn held_monitors(vm: &Vm, thread: usize) -> Vec<(Ref, Option<StackFrame>, bool)> {
    let stack = &vm.state.threads[thread].stack;
    let (mut held, mut users_place) = (Vec::<(Ref, _, _)>::new(), None);
    for (depth, frame) in stack.frames.iter().enumerate() {
        let method = frame.body.method;
        for (register, entry) in synchronized_regions(frame) {
            let is_local = frame.body.code.local_registers.contains(&Some(register));
            let is_by_method = method.class.is_user_code && !is_local;
            let entry = CodePlace { method, bytecode_offset: frame.body.bytecode_offset(entry) };
            let since = if method.class.is_user_code { Some(entry) } else { users_place };
            // A thread that waits on a monitor has given it up.
            if let Some(object) = stack.live_reference(depth, register)
                && vm.monitor(object).0 == Some(thread)
                && held.iter().all(|known| known.0 != object)
            {
                held.push((object, since.map(CodePlace::describe), is_by_method));
            }
        }
        if method.class.is_user_code {
            users_place = Some(frame.place());
        }
    }
    held
}

/// The register and the `MonitorEnter` of each region that the frame is in, the outermost first.
/// Such a region has a handler for all throwables, which begins by leaving the monitor.
fn synchronized_regions(frame: &Frame) -> Vec<(u16, Pc)> {
    let code = &frame.body.code;
    let around = code
        .handlers
        .iter()
        .filter(|it| it.catch_index == 0 && (it.start..it.end).contains(&frame.pc));
    let mut regions: Vec<(u16, Pc)> = around
        .filter_map(|handler| {
            let mut ops = code.ops[handler.target as usize..].iter();
            let first = ops.find(|op| !matches!(op, Op::Probe { .. } | Op::Move { .. }))?;
            let &Op::MonitorExit { object } = first else { return None };
            let is_entry = |op: &Op| matches!(op, Op::MonitorEnter { .. });
            let start =
                code.handlers.iter().filter(|it| it.target == handler.target).map(|it| it.start);
            Some((object, code.ops[..start.min()? as usize].iter().rposition(is_entry)? as Pc))
        })
        .collect();
    regions.sort_by_key(|region| region.1);
    regions
}
