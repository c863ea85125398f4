package antglob.it.deep;

import org.junit.Test;

public class DeepTest {
    @Test
    public void fails() {
        throw new AssertionError("must be seen");
    }
}
