// release: 8
// test: sleepsTooLong exception
// test: runsOnAnotherThread verified
// test: blocksForEver deadlock
// The same for JUnit 4.

import static org.junit.Assert.assertNotSame;

import java.util.concurrent.CountDownLatch;
import org.junit.Test;

public class JUnit4TimeLimitTest {
    private final Thread maker = Thread.currentThread();

    @Test(timeout = 1000)
    public void sleepsTooLong() throws InterruptedException {
        Thread.sleep(2000);
    }

    @Test(timeout = 1000)
    public void runsOnAnotherThread() {
        assertNotSame(maker, Thread.currentThread());
    }

    @Test(timeout = 1000)
    public void blocksForEver() throws InterruptedException {
        new CountDownLatch(1).await();
    }
}
