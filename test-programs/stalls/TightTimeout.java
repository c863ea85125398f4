// expect: assertion
// release: 8
// needs: stall

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

// The other thread may not get to run within 40 ms.
public class TightTimeout {
    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(done::countDown).start();
        assert done.await(40, TimeUnit.MILLISECONDS);
    }
}
