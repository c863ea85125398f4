// expect: deadlock
// release: 8
// needs: reordering

import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

// A later read can pass a release, so each thread misses what the other has written.
public class LostWakeUp {
    static final AtomicReference<String> slot = new AtomicReference<>();
    static volatile Thread waiter;

    public static void main(String[] args) {
        new Thread(() -> {
            waiter = Thread.currentThread();
            while (slot.get() == null) {
                LockSupport.park();
            }
        }).start();
        slot.lazySet("job");
        LockSupport.unpark(waiter);
    }
}
