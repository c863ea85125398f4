//! Which task stands behind a future.

use classfile::MemberRef;
use classfile::descriptor::BasicType;
use rustc_hash::FxHashSet;
use vm::{Ref, Value, Vm};

use super::CONCURRENT;
use crate::models::future_task::NEW;

/// The fields of `java.util.concurrent` that lead from a task to the futures which wait for it: to
/// the task that it wraps, and along the dependents of a `CompletableFuture`.
const ONWARD: [&str; 5] = ["task", "dep", "stack", "next", "base"];

/// `shutdownNow` returns the tasks that it has taken from the queue, and cancels none of them.
pub(super) fn has_dropped(vm: &Vm, callee: MemberRef, result: Ref, future: Ref) -> bool {
    if (callee.name, callee.descriptor) != ("shutdownNow", "()Ljava/util/List;")
        || result.is_null()
        || !vm.class_of(result).extends("java/util/ArrayList")
    {
        return false;
    }
    let array: Ref = vm.raw_get(result, "elementData");
    let mut pending: Vec<Ref> =
        (0..vm.array_length(array)).map(|index| vm.raw_element(array, index)).collect();
    let mut reached = FxHashSet::default();
    while let Some(object) = pending.pop() {
        if !object.is_null() && !has_been_run(vm, object) && reached.insert(object) {
            let classes =
                vm.class_of(object).lineage().filter(|it| it.name.starts_with(CONCURRENT));
            let onward = classes.flat_map(|class| class.fields()).filter(|field| {
                ONWARD.contains(&field.name) && field.basic_type == BasicType::Reference
            });
            pending.extend(onward.map(|field| Ref::from_register(vm.raw_read(object, field))));
        }
    }
    reached.contains(&future)
}

/// The program may have run or cancelled the tasks that it has got back.
fn has_been_run(vm: &Vm, task: Ref) -> bool {
    vm.class_of(task).extends("java/util/concurrent/FutureTask")
        && (vm.raw_get::<i32>(task, "state") != NEW || !vm.raw_get::<Ref>(task, "runner").is_null())
}

/// Whether it is a future that parks its waiters itself, as Guava's do.
pub(super) fn is_librarys(vm: &Vm, object: Ref) -> bool {
    let class = vm.class_of(object);
    let is_future = class.all_interfaces.iter().any(|it| it.name == "java/util/concurrent/Future");
    is_future && !class.is_system
}
