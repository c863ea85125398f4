// expect: deadlock
// release: 8
// needs: reordering
// The read of the waiter passes the release before it, and the wake-up is lost.
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

public class ExplainedLazySet {
    static final AtomicReference<String> slot = new AtomicReference<>();
    static volatile Thread waiter;

    public static void main(String[] args) throws InterruptedException {
        Thread consumer = new Thread(() -> {
            waiter = Thread.currentThread();
            while (slot.get() == null) {
                LockSupport.park();
            }
        });
        consumer.start();
        slot.lazySet("job");
        LockSupport.unpark(waiter);
        consumer.join();
    }
}
