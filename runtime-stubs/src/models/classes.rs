//! The internal names of the classes that several models share.

pub const THREAD: &str = "java/lang/Thread";
pub const SYNCHRONIZER: &str = "java/util/concurrent/locks/AbstractQueuedSynchronizer";
pub const LONG_SYNCHRONIZER: &str = "java/util/concurrent/locks/AbstractQueuedLongSynchronizer";
pub const CONDITION: &str = "java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionObject";
pub const LONG_CONDITION: &str =
    "java/util/concurrent/locks/AbstractQueuedLongSynchronizer$ConditionObject";
pub const LOCK_SUPPORT: &str = "java/util/concurrent/locks/LockSupport";
pub const REENTRANT_LOCK: &str = "java/util/concurrent/locks/ReentrantLock";
pub const STAMPED_LOCK: &str = "java/util/concurrent/locks/StampedLock";
pub const EXCHANGER: &str = "java/util/concurrent/Exchanger";
pub const PHASER: &str = "java/util/concurrent/Phaser";
pub const BLOCKING_QUEUE: &str = "java/util/concurrent/LinkedBlockingQueue";
pub const SYNCHRONOUS_QUEUE: &str = "java/util/concurrent/SynchronousQueue";
pub const TRANSFER_QUEUE: &str = "java/util/concurrent/LinkedTransferQueue";
pub const TRANSFER_NODE: &str = "java/util/concurrent/LinkedTransferQueue$DualNode";
pub const HASH_MAP: &str = "java/util/concurrent/ConcurrentHashMap";
pub const SKIP_LIST: &str = "java/util/concurrent/ConcurrentSkipListMap";
pub const POOL: &str = "java/util/concurrent/ThreadPoolExecutor";
pub const SCHEDULER: &str = "java/util/concurrent/ScheduledThreadPoolExecutor";
pub const DELAYED_QUEUE: &str = "java/util/concurrent/ScheduledThreadPoolExecutor$DelayedWorkQueue";
pub const PER_TASK: &str = "java/util/concurrent/ThreadPerTaskExecutor";
pub const FORK_JOIN_POOL: &str = "java/util/concurrent/ForkJoinPool";

/// The support class with the parts of the locks' models that are written in Java.
pub const LOCKS: &str = "jdk/internal/heddle/Locks";
pub const THREAD_BEAN: &str = "sun/management/ThreadImpl";
