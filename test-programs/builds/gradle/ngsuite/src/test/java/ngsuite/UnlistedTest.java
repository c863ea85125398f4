package ngsuite;

import org.testng.annotations.Test;

public class UnlistedTest {
    @Test
    public void excluded() {
        throw new AssertionError("the build excludes this");
    }
}
