package suitefilter;

import org.junit.jupiter.api.Test;

class Member {
    @Test
    void fails() {
        throw new AssertionError("must be seen");
    }
}
