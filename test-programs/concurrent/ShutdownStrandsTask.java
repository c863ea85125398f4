// expect: assertion
// release: 8
// message: accepted and never run
// One task is queued behind a worker that is being added for another. A shutdown then stops that worker from starting.

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

public class ShutdownStrandsTask {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = new ThreadPoolExecutor(
                1, 1, 0, SECONDS, new LinkedBlockingQueue<>(), new ThreadPoolExecutor.DiscardPolicy());
        Thread client = new Thread(() -> pool.execute(() -> { }));
        client.start();
        pool.execute(() -> { });
        pool.shutdown();
        assert pool.awaitTermination(5, SECONDS) : "accepted and never run";
    }
}
