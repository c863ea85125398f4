//! Which lock a thread waits for, and the cycles among those, as `ThreadMXBean` tells them.

use execution::checking;
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Vm, jvmti};

use super::stacks::living_number;
use super::thread::platform_threads;
use crate::models::classes::{THREAD, THREAD_BEAN};
use crate::models::ownership;

#[derive(Clone, Copy)]
pub struct Awaited {
    pub object: Ref,
    /// The thread that has it, or null.
    pub owner: Ref,
}

/// What a thread that is at rest waits on.
pub fn awaited(vm: &Vm, thread: usize) -> Option<Awaited> {
    let status = &vm.state.threads[thread].status;
    match (status.shown, status.wait) {
        (0 | jvmti::RUNNABLE, _) => None,
        (_, Some(wait)) => Some(monitor(vm, wait.object)),
        (jvmti::BLOCKED, _) => vm.stack_of(thread).monitor_to_enter().map(|it| monitor(vm, it)),
        _ => {
            let object = Some(vm.raw_get::<Ref>(status.object, "parkBlocker"));
            let object = object.filter(|it| !it.is_null())?;
            Some(Awaited { object, owner: ownership::owner(vm, object).unwrap_or(Ref::NULL) })
        }
    }
}

fn monitor(vm: &Vm, object: Ref) -> Awaited {
    let owner = vm.monitor(object).0.map(|it| vm.state.threads[it].status.object);
    Awaited { object, owner: owner.unwrap_or(Ref::NULL) }
}

/// The thread that keeps this one from a lock.
fn holder(vm: &Vm, thread: Ref, with_synchronizers: bool) -> Option<Ref> {
    let number = living_number(vm, thread)?;
    let status = &vm.state.threads[number].status;
    let counts = status.shown == jvmti::BLOCKED || with_synchronizers && status.wait.is_none();
    awaited(vm, number).filter(|it| counts && !it.owner.is_null()).map(|it| it.owner)
}

/// As on HotSpot, a thread that only waits for a cycle is listed if the cycle is found through it.
fn find(cx: &mut Context, with_synchronizers: bool) -> Outcome<Ref> {
    checking(cx).see_threads()?;
    let (mut seen, mut deadlocked) = (Vec::new(), Vec::new());
    for first in platform_threads(cx) {
        let (start, mut next) = (seen.len(), Some(first));
        while let Some(thread) = next.filter(|it| !seen.contains(it)) {
            seen.push(thread);
            next = holder(cx, thread, with_synchronizers);
        }
        // Nor is a thread that waits for itself a cycle to HotSpot.
        let chain = &seen[start..];
        if next.is_some_and(|it| chain.contains(&it) && chain.last() != Some(&it)) {
            deadlocked.extend_from_slice(chain);
        }
    }
    let class = cx.jdk_class(THREAD)?;
    Ok(if deadlocked.is_empty() { Ref::NULL } else { cx.new_reference_array(class, &deadlocked) })
}

pub fn register(natives: &mut Natives) {
    natives
        .class(THREAD_BEAN)
        .add("findDeadlockedThreads0", ANY_DESCRIPTOR, |cx: &mut Context| find(cx, true))
        .add("findMonitorDeadlockedThreads0", ANY_DESCRIPTOR, |cx: &mut Context| find(cx, false));
}
