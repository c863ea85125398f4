package app;

import org.junit.jupiter.api.Test;

class ATest {
    @Test
    void races() throws Exception {
        var c = new core.Counter();
        Thread t = new Thread(c::set);
        t.start();
        c.set();
        t.join();
    }
}
