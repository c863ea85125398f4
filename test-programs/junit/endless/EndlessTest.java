import org.junit.jupiter.api.Test;

/** No test here returns. */
class EndlessTest {
    volatile long count;
    volatile boolean stop;

    /** Main goes round in a circle, so a side search asks if the test can end, and never finds out. */
    @Test
    void spinsBesideACounter() {
        new Thread(() -> {
            while (true) {
                assert count++ >= 0;
            }
        }).start();
        while (!stop) {
            Thread.onSpinWait();
        }
    }

    @Test
    void recurses() {
        recurses();
    }

    @Test
    void allocates() {
        for (Object[] all = null; ; ) {
            all = new Object[] {all, new long[50_000]};
        }
    }

    @Test
    void startsThreads() {
        while (true) {
            new Thread(() -> count++).start();
        }
    }
}
