package othertask;

import org.junit.jupiter.api.Test;

class OkTest {
    @Test
    void ok() {}
}
