// test: retriesAfterAStall verified
// test: draws verified
// test: seesTheDraw assertion
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PerturbedTest {
    static int drawn;

    @Test
    @Order(1)
    void draws() {
        drawn = new Random().nextInt(10);
    }

    /** A draw of an earlier test is a choice in this one's check too. */
    @Test
    @Order(2)
    void seesTheDraw() {
        assertNotEquals(7, drawn);
    }

    /** Only a stall leads to the sleep, so that does not count against the limit. */
    @Test
    @Order(3)
    @Timeout(1)
    void retriesAfterAStall() throws InterruptedException {
        Semaphore ready = new Semaphore(0);
        new Thread(ready::release).start();
        while (!ready.tryAcquire(60, TimeUnit.MILLISECONDS)) {
            Thread.sleep(1500);
        }
    }
}
