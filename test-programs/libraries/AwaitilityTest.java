// test: waitsForTheResult verified
// test: waitsForAFlagThatComesTooEarly assertion
// test: waitsForAnAssertion verified
// test: waitsForALostUpdate exception
// test: namesADeadlockAsTheCause verified
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.DeadlockException;
import org.junit.jupiter.api.Test;

class AwaitilityTest {
    final AtomicBoolean isDone = new AtomicBoolean();
    final AtomicInteger result = new AtomicInteger();

    @Test
    void waitsForTheResult() {
        new Thread(() -> {
            result.set(7);
            isDone.set(true);
        }).start();
        await().atMost(Duration.ofMillis(500)).until(isDone::get);
        assertEquals(7, result.get());
    }

    @Test
    void waitsForAFlagThatComesTooEarly() {
        new Thread(() -> {
            isDone.set(true);
            result.set(7);
        }).start();
        await().untilTrue(isDone);
        assertEquals(7, result.get());
    }

    @Test
    void waitsForAnAssertion() {
        Executors.newSingleThreadScheduledExecutor().schedule(() -> result.set(7), 150, TimeUnit.MILLISECONDS);
        await().atMost(Duration.ofSeconds(2)).untilAsserted(() -> assertEquals(7, result.get()));
    }

    @Test
    void waitsForALostUpdate() {
        new Thread(() -> result.set(result.get() + 1)).start();
        result.set(result.get() + 1);
        await().atMost(Duration.ofSeconds(1)).until(() -> result.get() == 2);
    }

    /** The threads stay in their cycle, which an interrupt could end. */
    @Test
    void namesADeadlockAsTheCause() throws Exception {
        Lock left = new ReentrantLock(), right = new ReentrantLock();
        cross(left, right);
        cross(right, left);
        Thread.sleep(10_000);
        var wait = await().pollInSameThread().pollInterval(Duration.ofSeconds(1)).atMost(Duration.ofSeconds(2));
        Throwable timeout = assertThrows(ConditionTimeoutException.class, () -> wait.until(isDone::get));
        assertInstanceOf(DeadlockException.class, timeout.getCause());
    }

    static void cross(Lock first, Lock second) {
        new Thread(new FutureTask<>(() -> {
            first.lock();
            Thread.sleep(5000);
            second.lockInterruptibly();
            return null;
        })).start();
    }
}
