//! The locks that the JDK's classes take and release within one call.

use vm::{ClassRef, Stack, Vm};

/// Whether all the threads are inside one such class, and no holder is in a callback of it. A lock
/// that is just being taken or released has no holder.
pub fn is_held_in_passing(vm: &Vm, holders: &[usize]) -> bool {
    let Some(owner) = classes(&vm.running.stack).take_while(is_jdk).find_map(keeper) else {
        return false;
    };
    let is_owner = |class| keeper(class) == Some(owner);
    holders.iter().map(|&it| vm.stack_of(it)).all(|stack| {
        classes(stack).take_while(is_jdk).any(is_owner)
            && !classes(stack).skip_while(is_jdk).any(is_owner)
    })
}

/// From the innermost frame on.
fn classes(stack: &Stack) -> impl Iterator<Item = ClassRef> {
    stack.places().map(|it| it.method.class)
}

fn is_jdk(class: &ClassRef) -> bool {
    class.is_system
}

/// The name of the top-level class, if it keeps its locks to itself.
fn keeper(class: ClassRef) -> Option<&'static str> {
    let is_keeper = |name: &&str| {
        *name == "java/io/PrintStream"
            || name.strip_prefix("java/util/concurrent/").is_some_and(|it| !it.contains('/'))
    };
    class.name.split('$').next().filter(is_keeper)
}
