//! Finds the locks that a thread holds, and where it took them.

use execution::{Logged, LoggedKind};
use vm::{CodePlace, Frame, HeldMonitor, Lock, Ref, StackFrame, Vm};

use super::wording::Narrator;
use super::{Entry, EntryId, What};
use crate::findings::HeldLock;
use crate::focus::Focus;

impl<'a> Narrator<'a> {
    /// Its monitors, the outermost first, and then the locks of the library.
    pub fn held_locks(&mut self, thread: usize) -> Vec<HeldLock> {
        let (vm, holds) = (self.vm, self.vocabulary().holds);
        let owner = vm.state.threads[thread].status.object;
        let of_library = self.names.locks().iter().filter(|&&it| holds(vm, thread, it));
        let mut locks = held_monitors(vm, thread, self.focus);
        let since = |lock| self.taking_of(owner, lock).and_then(Entry::place);
        locks.extend(of_library.map(|&lock| (lock, since(lock), false)));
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
    pub fn taking_of(&self, thread: Ref, lock: Ref) -> Option<&'a Entry> {
        self.narration.unbroken_past_of(thread, EntryId::MAX).find(|event| {
            matches!(event.what, What::Return(..))
                && event.call().is_some_and(|call| {
                    let verb = call.callee.name.trim_start_matches("try").to_lowercase();
                    (verb.starts_with("lock") || verb.starts_with("acquire"))
                        && call
                            .receiver
                            .is_some_and(|it| self.names.whole(it) == self.names.whole(lock))
                })
        })
    }
}

/// The flag is [`HeldLock::is_by_method`]: the lock of a method has a register that no variable has.
fn held_monitors(vm: &Vm, thread: usize, focus: Focus) -> Vec<(Ref, Option<StackFrame>, bool)> {
    let (frames, mut held) = (&vm.stack_of(thread).frames, Vec::<(Ref, _, _)>::new());
    for HeldMonitor { object, depth, register, entry } in vm.held_monitors(thread) {
        let body = frames[depth].body;
        let is_shown = focus.has(body.method.class);
        let is_by_method = is_shown && !body.code.local_registers.contains(&Some(register));
        let caller = frames[..depth].iter().rfind(|it| focus.has(it.body.method.class));
        let since = if is_shown { Some(entry) } else { caller.map(Frame::place) };
        if held.iter().all(|known| known.0 != object) {
            held.push((object, since.map(CodePlace::describe), is_by_method));
        }
    }
    held
}
