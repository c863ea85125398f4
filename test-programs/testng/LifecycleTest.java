// test: isSetUp verified
// test: losesAnUpdate assertion
// test: throwsAsExpected verified
// test: failsToThrow exception
// test: skipsItself skipped
// test: passesAtTheSecondAttempt verified
// Set-up methods, expected exceptions, skipping and retries mean what they mean to TestNG.

import static org.testng.Assert.assertEquals;
import static org.testng.Assert.fail;

import org.testng.IRetryAnalyzer;
import org.testng.ITestResult;
import org.testng.SkipException;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;

public class LifecycleTest {
    private String steps = "";
    private volatile int count;

    @BeforeClass(alwaysRun = true)
    public void setUpClass() {
        steps += "class ";
    }

    @BeforeMethod(alwaysRun = true)
    public void setUp() {
        steps += "method";
    }

    @Test(groups = "fast")
    public void isSetUp() {
        assertEquals(steps, "class method");
    }

    @Test(groups = "threads")
    public void losesAnUpdate() throws InterruptedException {
        Thread other = new Thread(() -> count++);
        other.start();
        count++;
        other.join();
        assertEquals(count, 2);
    }

    @Test(expectedExceptions = IllegalStateException.class)
    public void throwsAsExpected() {
        throw new IllegalStateException();
    }

    @Test(expectedExceptions = IllegalStateException.class)
    public void failsToThrow() {}

    @Test
    public void skipsItself() {
        throw new SkipException("needs a database");
    }

    @Test(enabled = false)
    public void isNoTest() {
        fail("must not run");
    }

    @Test(retryAnalyzer = Again.class)
    public void passesAtTheSecondAttempt() {
        assertEquals(++count, 2);
    }

    public static class Again implements IRetryAnalyzer {
        private int attempts;

        @Override
        public boolean retry(ITestResult result) {
            return ++attempts < 2;
        }
    }
}
