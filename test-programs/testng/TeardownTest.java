// test: leaks assertion
// A failure in a teardown is the test's.

import static org.testng.Assert.assertEquals;

import org.testng.annotations.AfterMethod;
import org.testng.annotations.Test;

public class TeardownTest {
    private int open;

    @Test
    public void leaks() {
        open++;
    }

    @AfterMethod
    public void nothingIsOpen() {
        assertEquals(open, 0);
    }
}
