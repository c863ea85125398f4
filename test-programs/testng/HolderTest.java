// test: isFound assertion
// TestNG also takes the public classes inside a class that has no test of its own.

import static org.testng.Assert.fail;

import org.testng.annotations.Test;

public class HolderTest {
    public static class Inside {
        @Test
        public void isFound() {
            fail("must be seen");
        }
    }
}
