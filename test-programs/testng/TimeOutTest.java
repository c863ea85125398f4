// test: isInTime verified
// test: isLate exception
// test: failsInTime assertion
// test: throwsAsExpected verified
// test: hangs deadlock
// A timeOut runs on the virtual clock, and hides no hang.

import static org.testng.Assert.fail;

import java.util.concurrent.CountDownLatch;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;

public class TimeOutTest {
    @BeforeMethod(timeOut = 10)
    public void setUp() {}

    @Test(timeOut = 20)
    public void isInTime() throws InterruptedException {
        Thread.sleep(10);
    }

    @Test(timeOut = 20)
    public void isLate() throws InterruptedException {
        Thread.sleep(30);
    }

    @Test(timeOut = 20)
    public void failsInTime() {
        fail("must be seen");
    }

    @Test(timeOut = 20, expectedExceptions = IllegalStateException.class)
    public void throwsAsExpected() {
        throw new IllegalStateException();
    }

    @Test(timeOut = 20)
    public void hangs() throws InterruptedException {
        new CountDownLatch(1).await();
    }
}
