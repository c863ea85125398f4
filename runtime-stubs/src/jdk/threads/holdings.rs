//! Which objects a thread holds.

use rustc_hash::FxHashSet;
use vm::{ClassRef, Ref, Stack, Vm};

/// What lies behind these is the JVM's own, or all there is.
const OPAQUE: [&str; 6] = [
    "java/lang/Class",
    "java/lang/ClassLoader",
    "java/lang/Module",
    "java/lang/Thread",
    "java/lang/ThreadGroup",
    "java/io/PrintStream",
];

/// Those of the wanted classes that a stack leads to through no other of them.
pub fn held_objects(vm: &Vm, stack: &Stack, is_wanted: impl Fn(ClassRef) -> bool) -> Vec<Ref> {
    let mut pending = Vec::new();
    (0..stack.frames.len())
        .for_each(|depth| stack.for_each_reference(depth, |it| pending.push(it)));
    let (mut kept, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(object) = pending.pop() {
        if object.is_null() || !seen.insert(object) || is_opaque(vm, object) {
            continue;
        }
        if is_wanted(vm.class_of(object)) {
            kept.push(object);
        } else {
            let content = vm.state.heap.content(object);
            vm.state.heap.references(object).for_each(|word| pending.push(Ref(content[word])));
        }
    }
    kept
}

pub fn is_opaque(vm: &Vm, object: Ref) -> bool {
    vm.class_of(object).lineage().any(|class| OPAQUE.contains(&class.name))
}
