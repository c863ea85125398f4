// expect: verified
// A worker that is only busy never lets a timeout expire, however long it takes.

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class SlowWorkerInTime {
    static long sum;

    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(() -> {
            for (int i = 0; i < 3_000_000; i++) sum += i;
            done.countDown();
        }).start();
        assert done.await(2, TimeUnit.SECONDS);
    }
}
