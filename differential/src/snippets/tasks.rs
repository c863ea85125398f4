//! Executors, and the calls that give them tasks.

use super::Topic;

pub struct Executors {
    /// Statements, each of which sets `executor`.
    pub kinds: &'static [&'static str],
    /// They are used beside those of [`ANY_EXECUTOR`].
    pub topic: Topic,
}

pub const ANY_EXECUTOR: Topic = Topic {
    statements: &["hand(job(1))", "hand(job(2))", "executor.shutdown()"],
    values: &[
        "hand(job(3))",
        "hand(task)",
        "ask(() -> worker(), LONG)",
        "bit(executor.isShutdown())",
        "bit(executor.isTerminated())",
        "executor.shutdownNow().size()",
        "log",
    ],
};

pub const EXECUTORS: &[Executors] = &[
    Executors {
        kinds: &[
            "executor = pool(1, 1, 0, new LinkedBlockingQueue<>())",
            "executor = pool(2, 2, 0, new LinkedBlockingQueue<>())",
            "executor = pool(0, 9, LONG, new SynchronousQueue<>())",
            "executor = pool(0, 1, LONG, new SynchronousQueue<>())",
            "executor = pool(0, 2, 0, new LinkedBlockingQueue<>())",
            "executor = pool(0, 2, LONG, new LinkedBlockingQueue<>())",
            "executor = pool(1, 2, 0, new LinkedBlockingQueue<>(1))",
            "executor = pool(1, 2, LONG, new ArrayBlockingQueue<>(1))",
        ],
        topic: Topic {
            statements: &[
                "hand(job(1))",
                "hand(() -> die())",
                "threadPool().prestartCoreThread()",
                "threadPool().setCorePoolSize(1)",
                "threadPool().setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy())",
            ],
            values: &[
                "hand(job(2)) + 2 * hand(job(3))",
                "threadPool().getQueue().size()",
                "threadPool().getPoolSize()",
                "bit(threadPool().remove(task))",
                "sleep(LONG)",
            ],
        },
    },
    Executors {
        kinds: &[
            "executor = new ScheduledThreadPoolExecutor(0)",
            "executor = new ScheduledThreadPoolExecutor(1)",
            "executor = new ScheduledThreadPoolExecutor(2)",
        ],
        topic: Topic {
            statements: &[
                "schedule(job(1), 0)",
                "scheduler().setRemoveOnCancelPolicy(true)",
                "scheduler().setExecuteExistingDelayedTasksAfterShutdownPolicy(false)",
            ],
            values: &[
                "schedule(job(2), LONG)",
                "repeatOnce(job(3), LONG)",
                "bit(latest.cancel(false))",
                "bit(latest.isDone())",
                "scheduler().getQueue().size()",
            ],
        },
    },
    Executors {
        kinds: &["executor = new ForkJoinPool(1)", "executor = new ForkJoinPool(2)"],
        topic: Topic {
            statements: &["hand(job(1))", "hand(() -> ForkJoinTask.adapt(job(2)).fork())"],
            values: &[
                "ask(() -> forkAndJoin(), LONG)",
                "tried(() -> ((ForkJoinPool) executor).execute(job))",
                "get(job, LONG)",
                "bit(job.cancel(false))",
            ],
        },
    },
    Executors {
        kinds: &[
            "executor = Executors.newFixedThreadPool(1)",
            "executor = Executors.newFixedThreadPool(2)",
        ],
        topic: Topic {
            statements: &[
                "promise.complete(1)",
                "promise.thenRunAsync(job(1), executor)",
                "promise.thenRun(job(2))",
                "tried(() -> promise.completeAsync(() -> worker(), executor))",
            ],
            values: &[
                "get(promise, LONG)",
                "bit(promise.cancel(false))",
                "tried(() -> CompletableFuture.runAsync(job(3), executor).thenRun(job(1)))",
                "get(task, LONG)",
                "bit(task.cancel(true))",
                "tried(() -> executor.invokeAny(List.of(() -> log++, () -> 2), LONG, MILLISECONDS))",
            ],
        },
    },
];
