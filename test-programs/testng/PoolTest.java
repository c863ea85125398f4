// test: invocationsMeet assertion
// test: invocationsTakeTurns verified
// test: invocationsDeadlock deadlock
// test: invocationsFollowEachOther verified
// With threadPoolSize, the invocations of a test are its threads.

import static org.testng.Assert.assertEquals;

import java.util.concurrent.atomic.AtomicInteger;
import org.testng.annotations.Test;

public class PoolTest {
    private final AtomicInteger inside = new AtomicInteger();
    private final Object[] locks = {new Object(), new Object()};

    @Test(invocationCount = 2, threadPoolSize = 2)
    public void invocationsMeet() {
        visitAlone();
    }

    @Test(invocationCount = 2, threadPoolSize = 2)
    public synchronized void invocationsTakeTurns() {
        visitAlone();
    }

    @Test(invocationCount = 2, threadPoolSize = 2, timeOut = 1000)
    public void invocationsDeadlock() {
        int first = inside.getAndIncrement();
        synchronized (locks[first]) {
            synchronized (locks[1 - first]) {}
        }
    }

    @Test(invocationCount = 3)
    public void invocationsFollowEachOther() {
        visitAlone();
    }

    private void visitAlone() {
        assertEquals(inside.incrementAndGet(), 1);
        inside.decrementAndGet();
    }
}
