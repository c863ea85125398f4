// expect: deadlock
// release: 21
// message: main waits for `pool` to terminate; pool-1-thread-1 waits to take from the empty queue `jobs`
// Closing an executor waits for a task that never ends. That it wakes once a day is no way out.

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;

public class CloseWaitsForStuckTask {
    static final BlockingQueue<String> jobs = new LinkedBlockingQueue<>();

    public static void main(String[] args) throws Exception {
        try (ExecutorService pool = Executors.newFixedThreadPool(1)) {
            pool.submit(jobs::take);
        }
    }
}
