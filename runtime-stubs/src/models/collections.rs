//! The concurrent queues and maps, whose linearizable operations run their real code atomically.

use vm::{Context, Ref, Value};

use super::callbacks::{is_programs_map, may_apply, may_compare, may_sort};
use super::classes::{self, BLOCKING_QUEUE, TRANSFER_NODE};
use super::interrupts::UNINTERRUPTED;
use crate::table::atomicity::Rule::{AfterSwitch, AfterSwitchIf, Atomic, AtomicIf, NeverAtomic};
use crate::table::methods::of;
use crate::table::roles::{TRANSFER, is_called_by};
use crate::table::waits::inside;
use crate::table::{Model, UnderTest, receiver};

const ONE_WRITE: &str =
    "Each atomic method takes effect in one write, which is all that a traversal sees.";
const IS_SETTLED: &str = "it runs no code of the JDK on a key or value that can change";
const HANDS_OVER: &str = "The queue shows nothing but what is handed over.";

pub static LINKED_BLOCKING_QUEUE: Model =
    Model::new("linked-blocking-queue", "Nobody sees an insertion or a removal half done.")
        .rules(&[
            Atomic(of(BLOCKING_QUEUE, "put offer take poll peek")),
            // The size shows the change before the signal, so an interrupt can overtake that.
            AfterSwitchIf(
                of(BLOCKING_QUEUE, "signalNotEmpty signalNotFull"),
                |cx, _| !UNINTERRUPTED.holds(cx),
                "`uninterrupted-steps` is invalid",
            ),
        ])
        .never_invalidated("The other methods take the locks, and see whole operations only.")
        .waits(&[
            inside("Queue", "take", "empty queue", "waits to take from {}"),
            inside("Queue", "put", "full queue", "waits to put into {}"),
        ])
        .under_test(UnderTest::Dropped);

pub static SYNCHRONOUS_QUEUE: Model =
    Model::new("synchronous-queue", "Nobody sees a handover half done.")
        .rules(&[Atomic(of(classes::SYNCHRONOUS_QUEUE, "put offer take poll"))])
        .never_invalidated(HANDS_OVER)
        .waits(&[inside("SynchronousQueue", "put", "queue", "waits for a thread to take from {}")])
        .under_test(UnderTest::Dropped);

pub static TRANSFER_QUEUE: Model =
    Model::new("linked-transfer-queue", "Nobody sees a transfer half done.")
        .rules(&[
            Atomic(of(classes::TRANSFER_QUEUE, "xfer")),
            // A waiter whose predecessor is unlinked by now spins, and never sees its time run out.
            AfterSwitch(of(classes::TRANSFER_QUEUE, "awaitMatch").until(17)),
            // A transfer that loses a node to another goes on by the link that it read before. So
            // `poll` can find nothing in a queue that was never empty.
            AfterSwitchIf(
                of(TRANSFER_NODE, "cmpExItem").since(21),
                |cx, _| is_called_by(cx, TRANSFER),
                "a transfer has found a partner",
            ),
        ])
        .never_invalidated(ONE_WRITE)
        .roles(&[(TRANSFER, of(classes::TRANSFER_QUEUE, "xfer"))])
        .waits(&[inside("Queue", "transfer", "queue", "waits for a thread to take from {}")])
        .under_test(UnderTest::Dropped);

pub static LINKED_QUEUE: Model =
    Model::new("concurrent-linked-queue", "Nobody sees an insertion or a removal half done.")
        .rules(&[Atomic(of(
            "java/util/concurrent/ConcurrentLinkedQueue",
            "offer poll peek isEmpty",
        ))])
        .never_invalidated(ONE_WRITE)
        .under_test(UnderTest::Dropped);

/// Peeking and polling are left out: they may find an element that is no longer the first or the
/// last.
pub static LINKED_DEQUE: Model = Model::new(
    "concurrent-linked-deque",
    "Nobody sees an insertion, or the unlinking after a removal, half done.",
)
.rules(&[Atomic(of(
    "java/util/concurrent/ConcurrentLinkedDeque",
    "linkFirst linkLast unlink first last",
))])
.never_invalidated(ONE_WRITE)
.under_test(UnderTest::Dropped);

pub static HASH_MAP: Model = Model::new(
    "concurrent-hash-map",
    "Nobody sees an operation on one key half done. The size is left to \
     `hash-map-size`.",
)
.rules(&[
    AtomicIf(
        of(classes::HASH_MAP, "get putVal"),
        |cx, it| may_compare(cx, key(it)) || !is_programs_map(cx),
        IS_SETTLED,
    ),
    AtomicIf(
        of(classes::HASH_MAP, "replaceNode"),
        |cx, it| may_compare(cx, key(it)) && may_compare(cx, last(it)) || !is_programs_map(cx),
        IS_SETTLED,
    ),
    AtomicIf(
        of(classes::HASH_MAP, "compute computeIfAbsent computeIfPresent merge"),
        |cx, it| may_compare(cx, key(it)) && may_apply(cx, last(it)) || !is_programs_map(cx),
        IS_SETTLED,
    ),
    // A crowded bin is a list and a tree. Traversals follow the one, and lookups the other.
    NeverAtomic(of("java/util/concurrent/ConcurrentHashMap$TreeBin", "putTreeVal removeTreeNode")),
])
.never_invalidated(ONE_WRITE)
.under_test(UnderTest::Dropped);

/// Polling is left out: it may remove an entry that is no longer the first or the last.
pub static SKIP_LIST: Model = Model::new(
    "skip-list",
    "Nobody sees an operation on one key half done. The size is left to \
     `skip-list-size`.",
)
.rules(&[
    AtomicIf(of(classes::SKIP_LIST, "doGet doPut findNode findPredecessor"), may_find, IS_SETTLED),
    AtomicIf(
        of(classes::SKIP_LIST, "doRemove"),
        |cx, it| may_find(cx, it) && may_compare(cx, last(it)),
        IS_SETTLED,
    ),
    Atomic(of(classes::SKIP_LIST, "tryReduceLevel unlinkNode")),
])
.never_invalidated(ONE_WRITE)
.under_test(UnderTest::Dropped);

fn key(arguments: &[u64]) -> Ref {
    Ref::from_register(arguments[1])
}

/// The value that is expected, or the function.
fn last(arguments: &[u64]) -> Ref {
    Ref::from_register(arguments[arguments.len() - 1])
}

fn may_find(cx: &mut Context, arguments: &[u64]) -> bool {
    may_sort(cx, cx.raw_get(receiver(arguments), "comparator"), key(arguments))
}
