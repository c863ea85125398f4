package pkgprivate;

import org.junit.Test;

class HiddenTest {
    @Test
    public void fails() {
        throw new AssertionError("must be seen");
    }
}
