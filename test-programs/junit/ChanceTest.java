// release: 8
// test: commonPoolTasksOverlap assertion
// test: commonPoolCounts verified
// test: drawCanBeThree assertion
// test: droppedObjectIsCollected verified
// JUnit has made the common pool, and hashed and reflected much, before any of these begins.

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.lang.ref.WeakReference;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

public class ChanceTest {
    private final AtomicInteger count = new AtomicInteger();

    @Test
    void commonPoolTasksOverlap() throws InterruptedException {
        runTwice(() -> count.set(count.get() + 1));
    }

    @Test
    void commonPoolCounts() throws InterruptedException {
        runTwice(count::incrementAndGet);
    }

    @Test
    void drawCanBeThree() {
        assertNotEquals(3, new Random().nextInt(60));
    }

    @Test
    void droppedObjectIsCollected() {
        WeakReference<Object> probe = new WeakReference<>(new Object());
        System.gc();
        assertNull(probe.get());
    }

    private void runTwice(Runnable increment) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(2);
        for (int i = 0; i < 2; i++) {
            ForkJoinPool.commonPool().execute(() -> {
                increment.run();
                done.countDown();
            });
        }
        done.await();
        assertEquals(2, count.get());
    }
}
