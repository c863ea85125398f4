//! How reports speak of the JDK's classes.

mod collections;
mod futures;
mod views;

use classfile::MemberRef;
use classfile::descriptor::BasicType;
use explain::{Receiving, StarvedPool, Vocabulary, WaitDescription};
use vm::{ClassRef, FieldRef, MethodRef, Ref, Value, Vm};

use crate::catalog::MODELS;
use crate::integrations::junit;
use crate::models::ownership;
use crate::os::network;
use crate::table::waits::{WaitEntry, WaitPlace};

pub const VOCABULARY: Vocabulary = Vocabulary {
    parts,
    kind,
    wait,
    system_call: network::describe_wait,
    starved_pool,
    has_dropped: futures::has_dropped,
    is_incidental,
    is_open_ended: |callee| {
        matches!(callee.name, "wait" | "park") || callee.class.ends_with("/Condition")
    },
    owner: ownership::owner,
    // A pool's worker locks itself while it runs a task, which is nothing to its user.
    holds: |vm, thread, lock| {
        vm.class_of(lock).name != WORKER && ownership::holds(vm, thread, lock)
    },
    lock_taken_by: ownership::lock_taken_by,
    names_waits: |class| class.name.starts_with(CONCURRENT),
    is_transparent: views::is_transparent,
    show: views::show,
    is_declared_in: junit::is_declared_in,
};

const CONCURRENT: &str = "java/util/concurrent/";
const POOL: &str = "java/util/concurrent/ThreadPoolExecutor";
const WORKER: &str = "java/util/concurrent/ThreadPoolExecutor$Worker";

/// The fields of `java.util.concurrent` whose objects the user knows by the name of their holder,
/// and what is added to that name.
const PARTS: [(&str, &str); 17] = [
    ("sync", ""),
    ("lock", ""),
    ("trip", ""),
    ("takeLock", ""),
    ("putLock", ""),
    ("notEmpty", ""),
    ("notFull", ""),
    ("available", ""),
    ("transferer", ""),
    ("mainLock", ""),
    ("termination", ""),
    ("e", ""),
    ("stack", ""),
    ("array", ""),
    ("workQueue", ".getQueue()"),
    ("readerLock", ".readLock()"),
    ("writerLock", ".writeLock()"),
];

/// The lists that keep their elements in an array or in another list, with that field.
const LISTS: [(&str, &str); 6] = [
    ("java/util/ArrayList", "elementData"),
    ("java/util/Vector", "elementData"),
    ("java/util/Arrays$ArrayList", "a"),
    ("java/util/ImmutableCollections$ListN", "elements"),
    ("java/util/Collections$UnmodifiableList", "list"),
    ("java/util/Collections$SynchronizedList", "list"),
];

fn parts(vm: &Vm, object: Ref) -> Vec<(Ref, &'static str)> {
    let fields = vm.class_of(object).lineage().filter(|it| it.is_system).flat_map(|it| it.fields());
    let references = fields.filter(|it| !it.is_static() && it.basic_type == BasicType::Reference);
    let part = |field: FieldRef| {
        let suffix = match (field.class.name, field.name) {
            list if LISTS.contains(&list) => "",
            ("java/util/ImmutableCollections$List12", "e0") => "[0]",
            ("java/util/ImmutableCollections$List12", "e1") => "[1]",
            (class, name) => {
                PARTS.iter().find(|it| it.0 == name && class.starts_with(CONCURRENT))?.1
            }
        };
        Some((Ref::from_register(vm.raw_read(object, field)), suffix))
    };
    references.filter_map(part).collect()
}

fn descriptions() -> impl Iterator<Item = &'static WaitEntry> {
    MODELS.iter().flat_map(|model| model.waits)
}

/// The wait of a thread that is parked on an object of this class.
fn synchronizer(class: ClassRef) -> Option<&'static WaitEntry> {
    class.lineage().find_map(|class| {
        let name = class.name.strip_prefix(CONCURRENT)?;
        descriptions()
            .find(|it| matches!(it.place, WaitPlace::Object(start) if name.starts_with(start)))
    })
}

/// The wait of a thread that is in this method. The description that says most of the class wins.
fn operation(method: MethodRef) -> Option<&'static WaitEntry> {
    let fitting = descriptions().filter_map(|description| {
        let WaitPlace::Operation(class, name) = description.place else { return None };
        let fits = method.class.name.ends_with(class) && method.name.starts_with(name);
        fits.then_some((class.len(), description))
    });
    fitting.max_by_key(|it| it.0).map(|it| it.1)
}

fn kind(class: ClassRef) -> Option<&'static str> {
    synchronizer(class).map(|it| it.kind)
}

fn wait(vm: &Vm, frames: &[Receiving], blocker: Ref) -> Option<WaitDescription> {
    if blocker == vm.state.base.table {
        let phrase = "waits for the condition of a Verify.await";
        return Some(WaitDescription { phrase, kind: "", subject: Ref::NULL });
    }
    let library = frames.iter().take_while(|(method, _)| method.class.is_system);
    let concurrent = library.filter(|(method, _)| method.class.name.starts_with(CONCURRENT));
    let operations = concurrent.filter_map(|&(method, _)| Some((method.class, operation(method)?)));
    // The outermost on the stack wins.
    if let Some((class, &WaitEntry { kind, phrase, .. })) = operations.last() {
        let receiver = frames.iter().rev().filter(|it| it.0.class == class).find_map(|it| it.1);
        return Some(WaitDescription { phrase, kind, subject: receiver.unwrap_or(blocker) });
    }
    let subject = match Some(blocker).filter(|it| !it.is_null()).map(|it| vm.class_of(it).name)? {
        "java/util/TaskQueue" => {
            let phrase = "is the idle thread of {} that has not been cancelled";
            return Some(WaitDescription { phrase, kind: "Timer", subject: Ref::NULL });
        }
        "java/util/concurrent/Phaser$QNode" => vm.raw_get(blocker, "phaser"),
        _ if futures::is_librarys(vm, blocker) => {
            let phrase = "waits for {} that no thread will complete";
            return Some(WaitDescription { phrase, kind: "Future", subject: blocker });
        }
        _ => blocker,
    };
    synchronizer(vm.class_of(subject)).map(|it| WaitDescription {
        phrase: it.phrase,
        kind: it.kind,
        subject,
    })
}

fn starved_pool(vm: &Vm, stacks: &[Vec<Receiving>]) -> Option<StarvedPool> {
    let busy_in = |frames: &Vec<Receiving>| {
        let outermost_two = frames
            .windows(2)
            .rev()
            .find(|it| it[1].0.class.name == POOL && it[1].0.name == "runWorker")?;
        outermost_two[1].1.filter(|_| outermost_two[0].0.name != "getTask")
    };
    let busy: Vec<Ref> = stacks.iter().filter_map(busy_in).collect();
    busy.iter().find_map(|&pool| {
        let workers = busy.iter().filter(|&&other| other == pool).count();
        let all = size(vm, vm.raw_get(vm.raw_get(pool, "workers"), "map"))?;
        let queued = size(vm, vm.raw_get(pool, "workQueue"))?;
        (workers == all && queued > 0).then_some(StarvedPool { pool, workers, queued })
    })
}

/// That of a hash map or a blocking queue, if it keeps count.
fn size(vm: &Vm, collection: Ref) -> Option<usize> {
    let fields =
        vm.class_of(collection).lineage().filter(|it| it.is_system).flat_map(|it| it.fields());
    let counter = { fields }.find(|it| !it.is_static() && matches!(it.name, "size" | "count"))?;
    let bits = vm.raw_read(collection, counter);
    let size: i32 = match counter.descriptor {
        "I" => i32::from_register(bits),
        "Ljava/util/concurrent/atomic/AtomicInteger;" => {
            vm.raw_get(Ref::from_register(bits), "value")
        }
        _ => return None,
    };
    size.try_into().ok()
}

fn is_incidental(callee: MemberRef) -> bool {
    const CLASSES: [&str; 9] = [
        "java/io/PrintStream",
        "java/lang/Class",
        "java/lang/Integer",
        "java/lang/Long",
        "java/lang/String",
        "java/lang/ThreadLocal",
        "java/util/Objects",
        "java/util/concurrent/Executors",
        "java/util/concurrent/ThreadLocalRandom",
    ];
    const METHODS: [&str; 7] = [
        "<init>",
        "currentThread",
        "getName",
        "setName",
        "setDaemon",
        "printStackTrace",
        "hashCode",
    ];
    CLASSES.contains(&callee.class) || METHODS.contains(&callee.name)
}
