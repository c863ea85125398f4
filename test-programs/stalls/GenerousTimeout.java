// expect: verified
// release: 8
// covered: plain

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

// No stall is long enough for this timeout, so it gives no occasion for a round.
public class GenerousTimeout {
    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(done::countDown).start();
        assert done.await(5000, TimeUnit.MILLISECONDS);
    }
}
