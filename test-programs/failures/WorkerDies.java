// expect: exception
// release: 8
// The report names the option for a worker that is meant to die.

import java.util.concurrent.atomic.AtomicBoolean;

public class WorkerDies {
    public static void main(String[] args) throws Exception {
        AtomicBoolean isReady = new AtomicBoolean();
        Thread worker = new Thread(() -> {
            if (!isReady.get()) {
                throw new IllegalStateException("too early");
            }
        });
        worker.start();
        isReady.set(true);
    }
}
