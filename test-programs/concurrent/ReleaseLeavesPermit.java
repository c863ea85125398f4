// expect: assertion
// release: 8
// options: --no-spurious-wakeups
// A waiter that is released before it has parked keeps the permit, which ends its next park.

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

public class ReleaseLeavesPermit {
    public static void main(String[] args) throws Exception {
        Semaphore turn = new Semaphore(0);
        AtomicBoolean ready = new AtomicBoolean();
        Thread worker = new Thread(() -> {
            turn.acquireUninterruptibly();
            if (!ready.get()) {
                LockSupport.park();
            }
            assert ready.get() : "woken too early";
        });
        worker.start();
        turn.release();
        ready.set(true);
        LockSupport.unpark(worker);
    }
}
