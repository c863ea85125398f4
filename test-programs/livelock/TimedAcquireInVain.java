// expect: livelock
// release: 8
// options: --livelocks

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

// Timed waits that overlap for ever come back to the same state.
public class TimedAcquireInVain {
    static final Semaphore permits = new Semaphore(0);

    static void acquire(long millis) {
        try {
            while (!permits.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
                Thread.yield();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {
        new Thread(() -> acquire(30)).start();
        acquire(20);
    }
}
