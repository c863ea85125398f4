// test: opens verified
// test: countsInParallel assertion
// test: mayHang deadlock
// test: failsInBackground exception
// test: seesItsPredecessors verified
// test: adds[1] verified
// test: adds[2] verified
// test: needsBothCounts assertion
// test: hangs deadlock
// test: neverStarts incomplete
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test goes on from every state that its predecessors can leave, and is not blamed for them. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OrderedTest {
    static boolean isOpen;
    static volatile int count;
    static volatile boolean isReady;
    static int sum;

    @Test
    @Order(5)
    void seesItsPredecessors() {
        assertTrue(isOpen && count > 0);
    }

    @Test
    @Order(1)
    void opens() {
        isOpen = true;
    }

    @Test
    @Order(2)
    void countsInParallel() throws InterruptedException {
        Thread other = new Thread(() -> count++);
        other.start();
        count++;
        other.join();
        assertEquals(2, count);
    }

    @Test
    @Order(3)
    void mayHang() throws InterruptedException {
        new Thread(() -> isReady = true).start();
        if (!isReady) {
            new CountDownLatch(1).await();
        }
    }

    @Test
    @Order(4)
    void failsInBackground() throws InterruptedException {
        Thread other = new Thread(() -> {
            throw new IllegalStateException();
        });
        other.start();
        other.join();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    @Order(6)
    void adds(int expected) {
        assertEquals(expected, ++sum);
    }

    @Test
    @Order(7)
    void needsBothCounts() {
        assertEquals(2, count);
    }

    @Test
    @Order(8)
    void hangs() throws InterruptedException {
        new CountDownLatch(1).await();
    }

    @Test
    @Order(9)
    void neverStarts() {}
}
