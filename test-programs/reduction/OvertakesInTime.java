// expect: assertion
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * The sleeper can overtake only once the blocker's earlier deadline is gone, and before main's is in
 * sight. So main's write and start, which no other thread can see, do not commute with the release.
 */
public class OvertakesInTime {
    static final CountDownLatch slept = new CountDownLatch(1), released = new CountDownLatch(1);
    static final Object signal = new Object();
    static boolean isSignalled;
    static int own;

    interface Waiting {
        void run() throws InterruptedException;
    }

    static void start(Waiting body) {
        new Thread(() -> {
            try {
                body.run();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }).start();
    }

    public static void main(String[] args) throws Exception {
        Thread idle = new Thread(new ThreadGroup("apart"), () -> {});
        start(() -> released.await(5, TimeUnit.MILLISECONDS));
        start(() -> {
            synchronized (signal) {
                while (!isSignalled) signal.wait();
            }
            released.countDown();
        });
        start(() -> {
            Thread.sleep(10);
            slept.countDown();
        });
        // This expires once all the others wait.
        new CountDownLatch(1).await(1, TimeUnit.MILLISECONDS);
        synchronized (signal) {
            isSignalled = true;
            signal.notify();
        }
        own = 1;
        idle.start();
        assert !slept.await(5, TimeUnit.MILLISECONDS);
    }
}
