// expect: exception
// message: RejectedExecutionException
import java.util.concurrent.*;

/** A pool takes back a task that it has queued, if it has been shut down in the meantime. */
public class ShutdownAfterSight {
    public static void main(String[] args) {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(0, 1, 0, TimeUnit.SECONDS, queue);
        new Thread(() -> pool.execute(() -> {})).start();
        if (!queue.isEmpty()) pool.shutdown();
    }
}
