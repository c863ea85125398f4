// expect: verified
// release: 8
// options: --max-stall 0

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

// Each loop that polls the clock takes about its own time, whatever the loops before it took.
public class ManyShortSpins {
    static void spin(long millis) {
        long end = System.nanoTime() + millis * 1_000_000;
        while (System.nanoTime() < end) {
            Thread.yield();
        }
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(() -> {
            spin(2000);
            for (int i = 0; i < 10; i++) {
                spin(1);
            }
            done.countDown();
        }).start();
        assert done.await(2100, TimeUnit.MILLISECONDS);
    }
}
