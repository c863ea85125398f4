// expect: deadlock
// release: 8
// A waiter is not woken though there is a permit for it.

import heddle.Linearizability;

public class SilentRelease {
    private int permits;

    synchronized void release() {
        permits++;
    }

    synchronized void acquire() throws InterruptedException {
        while (permits == 0) {
            wait();
        }
        permits--;
    }

    public static void main(String[] args) {
        Linearizability.of(SilentRelease::new)
                .action("release()", SilentRelease::release)
                .action("acquire()", SilentRelease::acquire)
                .waitsUntil(semaphore -> semaphore.permits > 0)
                .check();
    }
}
