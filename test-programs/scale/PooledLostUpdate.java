// expect: assertion
// release: 8
// args: 10 1000
// The commonest shape of a concurrency test: a pool, a start gate, a loop and a timed latch.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

public class PooledLostUpdate {
    static volatile int count;

    public static void main(String[] args) throws InterruptedException {
        int threads = Integer.parseInt(args[0]);
        int rounds = Integer.parseInt(args[1]);
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        CountDownLatch go = new CountDownLatch(1);
        CountDownLatch done = new CountDownLatch(threads);
        for (int t = 0; t < threads; t++) {
            pool.submit(() -> {
                go.await();
                for (int i = 0; i < rounds; i++) {
                    count++;
                }
                done.countDown();
                return null;
            });
        }
        go.countDown();
        assert done.await(10, TimeUnit.SECONDS);
        pool.shutdown();
        assert count == threads * rounds : count;
    }
}
