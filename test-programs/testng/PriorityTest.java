// test: fills verified
// test: empties verified
// Priorities declare an order. The suite's set-up holds for the other classes too.

import static org.testng.Assert.assertTrue;

import org.testng.annotations.BeforeSuite;
import org.testng.annotations.Test;

public class PriorityTest {
    static boolean isStarted;
    static boolean isFull;

    @BeforeSuite
    public void start() {
        isStarted = true;
    }

    @Test(priority = 1, groups = "filling")
    public void fills() {
        isFull = true;
    }

    @Test(priority = 2)
    public void empties() {
        assertTrue(isFull);
    }
}
