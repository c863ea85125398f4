// release: 8
// test: sleepsTooLong assertion
// test: sleepsWithinLimit verified
// test: waitsTooLong exception
// test: waitsTooLongOnOwnThread exception
// test: missesTheNotification exception
// test: isSlowPreemptively assertion
// test: stallFiresNoLimit verified
// test: expectsToBlock verified
// test: expectsToBeSlow verified
// test: hasNoThreadLocal verified
// test: blocksWithResource deadlock
// test: pollsForEver livelock
// test: countsForEver exception
// Time limits run on the virtual clock and on the threads that JUnit gives them, and hide no hang.

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeout;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.StringReader;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

public class TimeLimitTest {
    private volatile boolean isReady;

    @Test
    void sleepsTooLong() {
        assertTimeout(Duration.ofMillis(200), () -> Thread.sleep(2000));
    }

    @Test
    @Timeout(3)
    void sleepsWithinLimit() {
        assertEquals("done", assertTimeout(Duration.ofSeconds(3), () -> {
            Thread.sleep(2000);
            return "done";
        }));
    }

    @Test
    @Timeout(1)
    synchronized void waitsTooLong() throws InterruptedException {
        wait(3000);
    }

    @Test
    @Timeout(value = 1, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void waitsTooLongOnOwnThread() throws InterruptedException {
        assertTrue(Thread.currentThread().getName().startsWith("junit-timeout-thread"));
        Thread.sleep(3000);
    }

    @Test
    @Timeout(1)
    void missesTheNotification() throws InterruptedException {
        new Thread(() -> {
            synchronized (this) {
                notify();
            }
        }).start();
        synchronized (this) {
            wait(3000);
        }
    }

    @Test
    void isSlowPreemptively() {
        assertTimeoutPreemptively(Duration.ofSeconds(1), () -> Thread.sleep(2000), "too slow");
    }

    @Test
    @Timeout(value = 5, unit = TimeUnit.MILLISECONDS)
    void stallFiresNoLimit() throws InterruptedException {
        new Thread(() -> LockSupport.parkNanos(50_000_000)).start();
        Thread worker = new Thread(() -> isReady = true);
        worker.start();
        worker.join();
    }

    @Test
    void expectsToBlock() {
        BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
        assertThrows(AssertionError.class, () -> assertTimeoutPreemptively(Duration.ofMillis(100), queue::take));
    }

    @Test
    void expectsToBeSlow() {
        assertThrows(AssertionError.class, () -> assertTimeout(Duration.ofMillis(10), () -> {
            for (int i = 0; i < 200; i++) {
                Thread.sleep(1);
            }
        }));
    }

    @Test
    void hasNoThreadLocal() {
        ThreadLocal<String> user = new ThreadLocal<>();
        user.set("ann");
        assertTimeoutPreemptively(Duration.ofSeconds(5), () -> assertNull(user.get()));
    }

    @Test
    void blocksWithResource() {
        try (StringReader reader = new StringReader("")) {
            assertTimeoutPreemptively(Duration.ofSeconds(5), () -> new CountDownLatch(1).await());
        }
    }

    @Test
    @Timeout(600)
    void pollsForEver() throws InterruptedException {
        while (!isReady) {
            Thread.sleep(1);
        }
    }

    @Test
    @Timeout(1)
    void countsForEver() throws InterruptedException {
        for (long attempts = 0; !isReady && attempts >= 0; attempts++) {
            Thread.sleep(100);
        }
    }
}
