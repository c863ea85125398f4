package providers;

import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class ATest {
    @Test
    void ok() {
        Assertions.assertEquals("1", System.getProperty("lazy"));
    }
}
