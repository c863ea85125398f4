// expect: assertion
// release: 8
// needs: spurious-wakeup

import java.util.concurrent.CountDownLatch;

// The same where the flag is written without the lock, after the waiter has last read it.
public class FlagOutsideTheLock {
    static final Object LOCK = new Object();
    static boolean ready;
    static int data;

    public static void main(String[] args) throws Exception {
        CountDownLatch waiting = new CountDownLatch(1);
        new Thread(() -> {
            try {
                waiting.await();
            } catch (InterruptedException e) {
                return;
            }
            ready = true;
            data = 1;
            synchronized (LOCK) {
                LOCK.notifyAll();
            }
        }).start();
        synchronized (LOCK) {
            if (!ready) {
                waiting.countDown();
                do {
                    LOCK.wait();
                } while (!ready);
            }
            assert data == 1;
        }
    }
}
