// expect: verified
// release: 8
// A task that catches its own failure leaves the worker alive, and so keeps the order.

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

public class SerialPoolKeepsOrder {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor(task -> {
            Thread worker = new Thread(task);
            worker.setUncaughtExceptionHandler((thread, failure) -> { });
            return worker;
        });
        StringBuffer order = new StringBuffer();
        pool.execute(() -> {
            try {
                throw new IllegalStateException("bad message");
            } catch (IllegalStateException dropped) {
                // The next message is none the worse.
            }
        });
        pool.execute(() -> order.append('a'));
        pool.execute(() -> order.append('b'));
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        assert order.toString().equals("ab") : order;
    }
}
