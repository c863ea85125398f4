// expect: verified
// release: 8
// options: --ignore-uncaught java.lang.Illegal*
// The worker may die of a throwable that the option names.

import java.util.concurrent.atomic.AtomicBoolean;

public class WorkerDiesOnPurpose {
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
