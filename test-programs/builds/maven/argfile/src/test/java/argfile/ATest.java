package argfile;

import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class ATest {
    @Test
    void opens() throws Exception {
        String.class.getDeclaredField("value").setAccessible(true);
    }

    @Test
    void processors() {
        Assertions.assertEquals(4, Runtime.getRuntime().availableProcessors());
    }

    @Test
    @EnabledIfSystemProperty(named = "stress", matches = "true")
    void fails() {
        throw new AssertionError("must be seen");
    }
}
