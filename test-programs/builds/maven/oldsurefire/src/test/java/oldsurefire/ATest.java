package oldsurefire;

import org.junit.Test;

public class ATest {
    @Test
    public void fails() {
        throw new AssertionError("must be seen");
    }

    @Test
    public void excluded() {
        throw new AssertionError("the build excludes this");
    }
}
