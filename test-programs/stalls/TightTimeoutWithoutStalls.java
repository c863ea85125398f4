// expect: verified
// release: 8
// options: --max-stall 0
// covered: plain

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

// Without stalls, a timeout waits for all that can still happen.
public class TightTimeoutWithoutStalls {
    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(done::countDown).start();
        assert done.await(40, TimeUnit.MILLISECONDS);
    }
}
