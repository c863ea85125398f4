// expect: exception
// release: 8
// No handler excuses a throwable that ends the main thread.

import java.util.concurrent.atomic.AtomicInteger;

public class HandlerOnMain {
    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {});
        AtomicInteger count = new AtomicInteger();
        Thread other = new Thread(() -> count.set(count.get() + 1));
        other.start();
        count.set(count.get() + 1);
        other.join();
        if (count.get() != 2) {
            throw new IllegalStateException("lost update");
        }
    }
}
