// expect: verified
// release: 8
// Sets each part of a thread's status and of the clock, so that the audit misses any that is lost.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

public class EveryStatus {
    static final Object LOCK = new Object();
    static volatile long wide = 1L << 40;

    static void waitInTwoWays() {
        try {
            synchronized (LOCK) {
                synchronized (LOCK) {
                    LOCK.wait(3000);
                }
            }
            new CountDownLatch(1).await(4, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread daemon = new Thread(EveryStatus::waitInTwoWays);
        daemon.setDaemon(true);
        daemon.start();
        LockSupport.unpark(Thread.currentThread());
        long kept = wide + System.nanoTime();
        Thread.sleep(10);
        daemon.getState();
        daemon.join();
        wide = kept;
    }
}
