package suitefilter4;

import org.junit.Test;

public class OkTest {
    @Test
    public void ok() {}
}
