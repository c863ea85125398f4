// expect: assertion
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** An attempt finds a fair queue empty, and takes a permit that was released for a later waiter. */
public class PastAFairQueue {
    public static void main(String[] args) throws Exception {
        Semaphore permits = new Semaphore(0, true);
        Thread waiter = new Thread(permits::acquireUninterruptibly);
        waiter.start();
        new Thread(() -> {
            while (waiter.getState() != Thread.State.WAITING) {
                Thread.onSpinWait();
            }
            permits.release();
        }).start();
        assert !permits.tryAcquire(0, TimeUnit.SECONDS);
    }
}
