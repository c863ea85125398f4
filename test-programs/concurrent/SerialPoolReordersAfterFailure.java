// expect: assertion
// release: 8
// While a failed worker is being replaced, execute starts one with the newest task, ahead of the queued one.

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

public class SerialPoolReordersAfterFailure {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor(task -> {
            Thread worker = new Thread(task);
            worker.setUncaughtExceptionHandler((thread, failure) -> { });
            return worker;
        });
        StringBuffer order = new StringBuffer();
        pool.execute(() -> {
            throw new IllegalStateException("bad message");
        });
        pool.execute(() -> order.append('a'));
        pool.execute(() -> order.append('b'));
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        assert order.toString().equals("ab") : order;
    }
}
