//! The concurrent queues and maps, whose linearizable operations run their real code atomically.

use super::classes::{self, TRANSFER_NODE};
use crate::table::atomicity::Rule::{AfterSwitchIf, Atomic};
use crate::table::methods::of;
use crate::table::roles::{TRANSFER, is_called_by};
use crate::table::waits::inside;
use crate::table::{Model, UnderTest};

const ONE_WRITE: &str =
    "Each atomic method takes effect in one write, which is all that a traversal sees.";
const HANDS_OVER: &str = "The queue shows nothing but what is handed over.";

pub static LINKED_BLOCKING_QUEUE: Model =
    Model::new("linked-blocking-queue", "Nobody sees an insertion or a removal half done.")
        .rules(&[Atomic(of(
            "java/util/concurrent/LinkedBlockingQueue",
            "put offer take poll peek",
        ))])
        .never_invalidated("The other methods take the locks, and see whole operations only.")
        .waits(&[
            inside("Queue", "take", "empty queue", "waits to take from {}"),
            inside("Queue", "put", "full queue", "waits to put into {}"),
        ])
        .under_test(UnderTest::Dropped);

pub static SYNCHRONOUS_QUEUE: Model =
    Model::new("synchronous-queue", "Nobody sees a handover half done.")
        .rules(&[Atomic(of("java/util/concurrent/SynchronousQueue", "put offer take poll"))])
        .never_invalidated(HANDS_OVER)
        .waits(&[inside("SynchronousQueue", "put", "queue", "waits for a thread to take from {}")])
        .under_test(UnderTest::Dropped);

pub static TRANSFER_QUEUE: Model =
    Model::new("linked-transfer-queue", "Nobody sees a transfer half done.")
        .rules(&[
            Atomic(of(classes::TRANSFER_QUEUE, "xfer")),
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
.rules(&[Atomic(of(
    classes::HASH_MAP,
    "get putVal replaceNode compute computeIfAbsent computeIfPresent merge",
))])
.never_invalidated(ONE_WRITE)
.under_test(UnderTest::Dropped);

/// Polling is left out: it may remove an entry that is no longer the first or the last.
pub static SKIP_LIST: Model = Model::new(
    "skip-list",
    "Nobody sees an operation on one key half done. The size is left to \
     `skip-list-size`.",
)
.rules(&[Atomic(of(
    classes::SKIP_LIST,
    "doGet doPut doRemove findNode findPredecessor tryReduceLevel unlinkNode",
))])
.never_invalidated(ONE_WRITE)
.under_test(UnderTest::Dropped);
