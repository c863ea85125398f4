package onlyif;

import org.junit.jupiter.api.Test;

class ATest {
    @Test
    void excluded() {
        throw new AssertionError("the build skips this");
    }
}
