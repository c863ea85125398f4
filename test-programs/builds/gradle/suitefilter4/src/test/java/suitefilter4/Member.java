package suitefilter4;

import org.junit.Test;

public class Member {
    @Test
    public void fails() {
        throw new AssertionError("must be seen");
    }
}
