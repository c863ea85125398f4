// expect: assertion
// release: 8
// options: --max-stall 6s
// needs: stall

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

// The bound on stalls can be raised.
public class LongerStall {
    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(done::countDown).start();
        assert done.await(5000, TimeUnit.MILLISECONDS);
    }
}
