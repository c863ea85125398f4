package methods;

import org.junit.jupiter.api.Test;

class ATest {
    @Test
    void ok() {}

    @Test
    void fails() {
        throw new AssertionError("must be seen");
    }

    @Test
    void excluded() {
        throw new AssertionError("the build excludes this");
    }
}
