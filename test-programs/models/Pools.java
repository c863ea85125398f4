// expect: verified
// The executors. Their real code has millions of states, and that of ForkJoinPool has no end of them: it draws
// random numbers as it scans.

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

class Pools extends Scenarios {
    static final AtomicInteger runs = new AtomicInteger();

    static ThreadPoolExecutor pool(int capacity) {
        return new ThreadPoolExecutor(1, 1, 0, SECONDS, new LinkedBlockingQueue<>(capacity));
    }

    static Object submit(ExecutorService pool) {
        return attempt(() -> pool.submit(runs::incrementAndGet) != null);
    }

    static Object finish(ExecutorService pool) throws InterruptedException {
        pool.shutdown();
        return all(pool.awaitTermination(5, SECONDS), runs.get());
    }

    // scenario: 450 states, sampled for 2 outcomes
    static Object rejected() throws Exception {
        ExecutorService pool = new ThreadPoolExecutor(
                1, 1, 0, SECONDS, new LinkedBlockingQueue<>(1), new ThreadPoolExecutor.DiscardPolicy());
        Future<?> first = pool.submit(() -> 1);
        submit(pool);
        first.get();
        submit(pool);
        return finish(pool);
    }

    // scenario: 200 states, sampled for 4 outcomes
    // scenario: 300 states, any timeout, sampled for 6 outcomes
    static Object terminated() throws Exception {
        ExecutorService pool = pool(1);
        Future<?> result = pool.submit(runs::incrementAndGet);
        pool.shutdown();
        return all(result.isDone(), pool.isTerminated(), pool.awaitTermination(1, SECONDS));
    }

    // scenario: 1200 states, sampled for 3 outcomes
    static Object stopped() throws Exception {
        ExecutorService pool = pool(1);
        pool.execute(runs::incrementAndGet);
        Future<?> second = pool.submit(Thread::interrupted);
        return pool.shutdownNow().isEmpty() ? second.get() : "drained";
    }

    // scenario: 1200 states, sampled for 4 outcomes
    static Object counted() throws Exception {
        ThreadPoolExecutor pool = pool(1);
        pool.submit(() -> 1).get();
        return all(pool.getCompletedTaskCount(), pool.getActiveCount(), finish(pool));
    }

    // scenario: 1300 states, sampled for 4 outcomes
    static Object executeAgainstShutdown() throws Exception {
        ExecutorService pool = new ThreadPoolExecutor(
                1, 1, 0, SECONDS, new LinkedBlockingQueue<>(), new ThreadPoolExecutor.DiscardPolicy());
        Party closer = call(() -> {
            pool.shutdown();
            return pool.isTerminated();
        });
        pool.execute(runs::incrementAndGet);
        return all(closer.result(), finish(pool));
    }

    // scenario: 1600 states, sampled for 3 outcomes
    static Object scheduled() throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
        Future<?> result = pool.schedule(runs::incrementAndGet, 1, SECONDS);
        Thread.sleep(1000);
        return all(result.cancel(false), finish(pool));
    }

    // scenario: 300 states, sampled for 3 outcomes
    static Object forkJoin() throws Exception {
        Thread main = Thread.currentThread();
        ForkJoinTask<Boolean> task = ForkJoinTask.adapt(() -> Thread.currentThread() == main).fork();
        return all(task.isDone(), task.join());
    }

    /** A worker that waits on a condition is replaced meanwhile. */
    // scenario: 150 states
    static Object forkJoinWorkerBlocks() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
        pool.submit(queue::take);
        Thread.sleep(1000);
        pool.execute(runs::incrementAndGet);
        Thread.sleep(1000);
        return runs.get();
    }

    /** On JDK 25 the second question ends the pool, so only older ones show it in between. */
    // scenario: 300 states
    static Object forkJoinShutDownNotEnded() {
        ForkJoinPool pool = new ForkJoinPool(1);
        new Thread(pool::shutdown).start();
        return pool.isShutdown() && !pool.isTerminated();
    }

    /** The second call does not wait for the first to end the pool. */
    // scenario: 400 states
    static Object shutDownTwice() {
        ThreadPoolExecutor pool = pool(1);
        new Thread(pool::shutdown).start();
        pool.shutdown();
        return pool.isTerminated();
    }

    // scenario: 7500 states, sampled for 2 outcomes
    static Object forkJoinCounted() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        pool.execute(runs::incrementAndGet);
        return pool.hasQueuedSubmissions();
    }

    // scenario: 2500 states, sampled for 2 outcomes
    static Object retiring() throws Exception {
        ExecutorService pool = new ThreadPoolExecutor(0, 1, 0, SECONDS, new LinkedBlockingQueue<>());
        Future<Thread> first = pool.submit(Thread::currentThread);
        return first.get() == pool.submit(Thread::currentThread).get();
    }

    // scenario: 2000 states, sampled for 4 outcomes
    static Object stoppedInSight() throws Exception {
        ThreadPoolExecutor pool = pool(1);
        pool.prestartCoreThread();
        pool.execute(runs::incrementAndGet);
        Party stopper = call(() -> pool.shutdownNow().size());
        return all(pool.isShutdown() && !pool.getQueue().isEmpty(), stopper.result());
    }
}
