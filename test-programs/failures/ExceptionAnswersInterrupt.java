// expect: verified
// release: 8
// What a task throws because it is interrupted is only a warning.

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class ExceptionAnswersInterrupt {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        CountDownLatch gate = new CountDownLatch(1);
        pool.submit(() -> {
            try {
                gate.await();
            } catch (InterruptedException stopped) {
                throw new IllegalStateException("stopped");
            }
        });
        gate.countDown();
        pool.shutdownNow();
    }
}
