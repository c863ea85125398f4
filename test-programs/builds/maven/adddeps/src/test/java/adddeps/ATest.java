package adddeps;

import org.junit.jupiter.api.Test;

class ATest {
    @Test
    void ok() throws Exception {
        Class.forName("org.apache.commons.lang3.StringUtils");
    }
}
