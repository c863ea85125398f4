// expect: exception
// message: TimeoutException
// The wait for a task that `shutdownNow` has dropped ends only by its timeout.
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

public class DroppedUntilTimeout {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.execute(() -> {});
        Future<Integer> answer = pool.submit(() -> 42);
        pool.shutdownNow();
        answer.get(5, TimeUnit.SECONDS);
    }
}
