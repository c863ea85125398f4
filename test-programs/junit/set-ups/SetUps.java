import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Set-ups that start threads. */
class SetUps {
    static Thread start(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** It has far too many schedules. Its threads go on waiting in the JDK's real code. */
    static class Heavy {
        static final ExecutorService POOL = Executors.newFixedThreadPool(2);
        static final CountDownLatch GATE = new CountDownLatch(1);
        static volatile int count;
        static Thread waiter;

        @BeforeAll
        static void startUp() throws Exception {
            AtomicLong mixed = new AtomicLong();
            Future<?>[] tasks = new Future<?>[2];
            for (int i = 0; i < tasks.length; i++) {
                int own = i;
                tasks[i] = POOL.submit(() -> {
                    for (int round = 0; round < 50; round++) {
                        mixed.set(mixed.get() * 31 + own + 1);
                    }
                });
            }
            for (Future<?> task : tasks) {
                task.get();
            }
            waiter = start(() -> {
                try {
                    GATE.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
        }

        @Test
        void wakesAThreadOfTheSetUp() throws InterruptedException {
            GATE.countDown();
            waiter.join();
        }

        @Test
        void losesAnUpdateInItsPool() throws Exception {
            Future<?> other = POOL.submit(() -> count++);
            count++;
            other.get();
            assertEquals(2, count);
        }

        @Test
        void waitsForAThreadThatNobodyWakes() throws InterruptedException {
            waiter.join();
        }
    }

    /** Its thread never comes to rest for good. */
    static class Housekeeping {
        static ScheduledExecutorService pool;

        @BeforeAll
        static void startUp() {
            pool = Executors.newScheduledThreadPool(1);
            pool.scheduleAtFixedRate(System::nanoTime, 30, 30, TimeUnit.SECONDS);
        }

        @Test
        void schedulesATaskThatFailsLater() {
            pool.schedule(() -> assertEquals(1, 2), 100, TimeUnit.SECONDS);
        }

        @Test
        void doesNothing() {}

        @Test
        void leavesAThreadThatFailsLater() {
            start(() -> {
                LockSupport.parkNanos(TimeUnit.MINUTES.toNanos(1));
                assertEquals(1, 2);
            });
        }
    }

    /** It can be exhausted, so the test sees every way in which it can end. */
    static class Light {
        volatile int count;

        @BeforeEach
        void race() throws InterruptedException {
            Thread other = start(() -> count++);
            count++;
            other.join();
        }

        @Test
        void seesBothUpdates() {
            assertEquals(2, count);
        }
    }

    static class Deadlocking {
        static void lock(Object first, Object second) {
            synchronized (first) {
                synchronized (second) {}
            }
        }

        @BeforeEach
        void lockBothWays() throws InterruptedException {
            Object left = new Object();
            Object right = new Object();
            Thread other = start(() -> lock(right, left));
            lock(left, right);
            other.join();
        }

        @Test
        void doesNothing() {}
    }

    static class Failing {
        @BeforeEach
        void failOnAnotherThread() throws InterruptedException {
            start(() -> assertEquals(1, 2)).join();
        }

        @Test
        void doesNothing() {}
    }
}
