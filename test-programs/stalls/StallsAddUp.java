// expect: verified
// release: 8
// covered: plain stall

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

// Either wait can time out, but both together would take more than all the stall there is.
public class StallsAddUp {
    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(done::countDown).start();
        assert done.await(60, TimeUnit.MILLISECONDS) || done.await(60, TimeUnit.MILLISECONDS);
    }
}
