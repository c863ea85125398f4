// expect: verified
// release: 8
// The twin of SilentRelease. The scenarios with too few permits are left out.

import heddle.Linearizability;

public class NotifyingRelease {
    private int permits;

    synchronized void release() {
        permits++;
        notifyAll();
    }

    synchronized void acquire() throws InterruptedException {
        while (permits == 0) {
            wait();
        }
        permits--;
    }

    public static void main(String[] args) {
        Linearizability.of(NotifyingRelease::new)
                .action("release()", NotifyingRelease::release)
                .action("acquire()", NotifyingRelease::acquire)
                .waitsUntil(semaphore -> semaphore.permits > 0)
                .check();
    }
}
