//! What the debugger shows of the JDK's objects.

use classfile::descriptor::BasicType;
use explain::Viewer;
use vm::{Class, Ref};

use super::collections;

/// The classes of the JDK whose fields are worth reading as they are.
const TRANSPARENT: [&str; 8] = [
    "java/util/concurrent/atomic/",
    "java/util/concurrent/Executors$",
    "java/util/concurrent/CompletableFuture",
    "java/util/Collections$",
    "java/util/ImmutableCollections$",
    "java/util/AbstractMap$",
    "java/util/Optional",
    "java/time/",
];

/// The name of a value, and the fields that lead to it.
type Detail = (&'static str, &'static [&'static str]);

/// The classes of the JDK that show a few values.
const SUMMARIES: [(&str, &[Detail]); 11] = [
    ("java/lang/Thread", &[("name", &["name"])]),
    ("java/lang/Enum", &[("name", &["name"])]),
    ("java/lang/Throwable", &[("message", &["detailMessage"])]),
    ("java/lang/ref/Reference", &[("referent", &["referent"])]),
    ("java/util/concurrent/locks/ReentrantLock", &[("holds", &["sync", "state"])]),
    ("java/util/concurrent/locks/AbstractQueuedSynchronizer", &[("state", &["state"])]),
    ("java/util/concurrent/CountDownLatch", &[("count", &["sync", "state"])]),
    ("java/util/concurrent/Semaphore", &[("permits", &["sync", "state"])]),
    ("java/util/concurrent/CyclicBarrier", &[("parties", &["parties"]), ("missing", &["count"])]),
    ("java/util/concurrent/FutureTask", &[("state", &["state"]), ("outcome", &["outcome"])]),
    (
        "java/util/concurrent/ThreadPoolExecutor",
        &[("workers", &["workers", "map", "size"]), ("queue", &["workQueue"])],
    ),
];

pub fn is_transparent(class: &Class) -> bool {
    TRANSPARENT.iter().any(|start| class.name.starts_with(start))
}

pub fn show(viewer: &mut Viewer, object: Ref) {
    let class = viewer.vm.class_of(object);
    let summaries = SUMMARIES.iter().filter(|summary| class.extends(summary.0));
    for &(name, path) in summaries.flat_map(|summary| summary.1) {
        let (last, way) = path.split_last().expect("a path has a field");
        let holder = way.iter().fold(object, |holder, field| viewer.reference(holder, field));
        if let Some((of, bits)) = viewer.read(holder, last) {
            viewer.add_register(name, of, bits);
        }
    }
    if class.name.starts_with("java/util/concurrent/locks/Reentrant")
        || class.extends("java/util/concurrent/locks/ReentrantLock")
    {
        lock(viewer, object);
    } else if class.extends("java/util/concurrent/FutureTask") {
        let runner = viewer.reference(object, "runner");
        viewer.set_runner(runner);
    } else if class.extends("java/lang/AbstractStringBuilder") {
        string_builder(viewer, object);
    } else if let Some(items) = collections::items(viewer, object) {
        viewer.add_items(&items);
    }
}

fn lock(viewer: &mut Viewer, lock: Ref) {
    let name = viewer.vm.class_of(lock).name;
    let sync = if name.ends_with("Sync") { lock } else { viewer.reference(lock, "sync") };
    let owner = viewer.reference(sync, "exclusiveOwnerThread");
    if !owner.is_null() && !name.ends_with("$ReadLock") {
        viewer.set_holder(owner);
    }
    if name.contains("ReadWriteLock") {
        // The high half of the state counts the readers. It is an `int` up to JDK 24.
        let readers = match viewer.read(sync, "state") {
            Some((BasicType::Long, state)) => state >> 32,
            state => state.map_or(0, |(_, state)| state >> 16),
        };
        viewer.add_count("readers", readers as usize);
    }
}

fn string_builder(viewer: &mut Viewer, builder: Ref) {
    let (value, count) = (viewer.reference(builder, "value"), viewer.count(builder, "count"));
    let bytes = if viewer.length(value) == 0 { &[] } else { viewer.vm.raw_bytes(value) };
    let units = bytes.chunks_exact(1 + viewer.count(builder, "coder").min(1));
    let unit = |bytes: &[u8]| u16::from_le_bytes([bytes[0], *bytes.get(1).unwrap_or(&0)]);
    viewer.add_text("text", units.take(count).map(unit));
}
