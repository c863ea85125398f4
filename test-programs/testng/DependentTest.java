// test: opens verified
// test: reads verified
// test: breaks assertion
// test: needsTheBroken skipped
// test: needsAnotherClass verified
// A test runs after those that it depends on, in its own class or in another.

import static org.testng.Assert.assertTrue;
import static org.testng.Assert.fail;

import org.testng.annotations.Test;

public class DependentTest {
    private boolean isOpen;

    @Test
    public void opens() {
        isOpen = true;
    }

    @Test(dependsOnMethods = "opens")
    public void reads() {
        assertTrue(isOpen);
    }

    @Test
    public void breaks() {
        fail("must be seen");
    }

    @Test(dependsOnMethods = "breaks")
    public void needsTheBroken() {}

    @Test(dependsOnGroups = "filling")
    public void needsAnotherClass() {
        assertTrue(PriorityTest.isFull);
    }
}
