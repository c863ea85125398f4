// expect: assertion
// release: 8
// message: lost
// needs: none

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

// A stall would fail the first assertion, but the report is of the failure that needs none.
public class PlainFailureComesFirst {
    static volatile int count;

    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(() -> {
            count = count + 1;
            done.countDown();
        }).start();
        count = count + 1;
        assert done.await(10, TimeUnit.MILLISECONDS) : "late";
        assert count == 2 : "lost";
    }
}
