package methods;

import org.junit.jupiter.api.Test;

class LaterIT {
    @Test
    void excluded() {
        throw new AssertionError("the build excludes this");
    }
}
