// release: 8
// test: assertsInTasks assertion
// test: assertsAtomically verified
// test: assertsAfterTheTest assertion
// test: throwsOnSomeSchedules exception
// test: throwsOnEverySchedule verified
// test: throwsInADaemonOnEverySchedule verified
// test: exitsWithOne exit
// A failure counts although it goes into a Future that nobody reads, and the pool is never shut down.

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

public class UnreadFailureTest {
    private final ExecutorService pool = Executors.newFixedThreadPool(2);
    private final AtomicInteger next = new AtomicInteger();

    static void runTwice(ExecutorService pool, Runnable task) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(2);
        for (int i = 0; i < 2; i++) {
            pool.submit(() -> {
                try {
                    task.run();
                } finally {
                    done.countDown();
                }
            });
        }
        done.await();
    }

    @Test
    void assertsInTasks() throws InterruptedException {
        runTwice(pool, () -> assertEquals(next.get(), next.getAndIncrement()));
    }

    @Test
    void assertsAtomically() throws InterruptedException {
        runTwice(pool, () -> assertTrue(next.getAndIncrement() < 2));
    }

    @Test
    void assertsAfterTheTest() {
        pool.submit(() -> {
            Thread.sleep(5000);
            assertEquals(1, next.get());
            return null;
        });
    }

    @Test
    void throwsOnSomeSchedules() throws InterruptedException {
        runTwice(pool, () -> {
            if (next.get() != next.getAndIncrement()) {
                throw new IllegalStateException("overtaken");
            }
        });
    }

    @Test
    void throwsOnEverySchedule() throws InterruptedException {
        runTwice(pool, () -> Integer.parseInt("none"));
    }

    @Test
    void throwsInADaemonOnEverySchedule() {
        CompletableFuture.runAsync(() -> Integer.parseInt("none"), task -> {
            Thread daemon = new Thread(task);
            daemon.setDaemon(true);
            daemon.start();
        });
    }

    @Test
    void exitsWithOne() {
        System.exit(1);
    }
}
