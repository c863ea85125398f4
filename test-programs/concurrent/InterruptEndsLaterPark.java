// expect: verified
// release: 8
// The permit of an interrupt ends a later park, so this is no deadlock.

import java.util.concurrent.locks.LockSupport;

public class InterruptEndsLaterPark {
    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            Thread.currentThread().interrupt();
            Thread.interrupted();
            LockSupport.park();
        });
        worker.start();
        worker.join();
    }
}
