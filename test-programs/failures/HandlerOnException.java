// expect: verified
// release: 8
// A handler excuses any other throwable of a worker.

import java.util.concurrent.atomic.AtomicBoolean;

public class HandlerOnException {
    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {});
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
