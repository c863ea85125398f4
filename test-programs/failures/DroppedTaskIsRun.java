// expect: deadlock
// The program runs the task that `shutdownNow` has given back, so the cause lies in that task.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

public class DroppedTaskIsRun {
    public static void main(String[] args) throws Exception {
        CountDownLatch never = new CountDownLatch(1);
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.execute(LockSupport::park);
        Future<Integer> answer = pool.submit(() -> {
            never.await();
            return 42;
        });
        for (Runnable task : pool.shutdownNow()) new Thread(task).start();
        answer.get();
    }
}
