package testng;

import org.testng.annotations.Test;

public class NgTest {
    @Test
    public void fails() {
        throw new AssertionError("must be seen");
    }
}
