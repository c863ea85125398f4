// expect: assertion
// release: 8
// A handler does not excuse a failed assertion.

import java.util.concurrent.atomic.AtomicBoolean;

public class HandlerOnAssertion {
    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {});
        AtomicBoolean isReady = new AtomicBoolean();
        Thread worker = new Thread(() -> {
            if (!isReady.get()) {
                throw new AssertionError("too early");
            }
        });
        worker.start();
        isReady.set(true);
    }
}
