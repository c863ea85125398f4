// expect: verified
// release: 8
// A loop around park makes the permit that an interrupt leaves harmless.

import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

public class ParkInLoopAfterInterrupt {
    public static void main(String[] args) throws Exception {
        AtomicReference<String> job = new AtomicReference<>();
        Thread worker = new Thread(() -> {
            try {
                Thread.sleep(60_000);
            } catch (InterruptedException wokenEarly) {
                // There may be a job.
            }
            while (job.get() == null) {
                LockSupport.park();
            }
            assert job.get() != null : "woken without a job";
        });
        worker.start();
        worker.interrupt();
        Thread.sleep(2000);
        job.set("job");
        LockSupport.unpark(worker);
        worker.join();
    }
}
