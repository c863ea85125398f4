// expect: verified
// release: 8

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

// A sleep overtakes neither a timed wait that is due, nor one that has expired and not yet returned.
public class SlowReleaseTimesOut {
    static final Semaphore permits = new Semaphore(0);

    static void acquire() {
        try {
            assert !permits.tryAcquire(100, TimeUnit.MILLISECONDS) : "the sleep beat the timeout";
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        new Thread(SlowReleaseTimesOut::acquire).start();
        new Thread(SlowReleaseTimesOut::acquire).start();
        Thread.sleep(500);
        permits.release();
    }
}
