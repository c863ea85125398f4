// expect: verified
// release: 9

import java.lang.ref.Cleaner;
import java.util.concurrent.CountDownLatch;

// After System.gc, a cleaner runs the action on its own thread.
public class CleanerRuns {
    public static void main(String[] args) throws Exception {
        CountDownLatch cleaned = new CountDownLatch(1);
        Thread main = Thread.currentThread();
        Cleaner.create().register(new Object(), () -> {
            if (Thread.currentThread() != main) {
                cleaned.countDown();
            }
        });
        System.gc();
        cleaned.await();
    }
}
