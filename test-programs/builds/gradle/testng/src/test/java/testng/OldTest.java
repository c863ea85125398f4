package testng;

import org.junit.Test;

public class OldTest {
    @Test
    public void excluded() {
        throw new AssertionError("the build excludes this");
    }
}
