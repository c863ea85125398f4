// expect: exception
// release: 8
// needs: none

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

// The task succeeds with four processors, so its unread failure with two counts.
public class TaskFailsWithTwoProcessors {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(() -> 10 / (Runtime.getRuntime().availableProcessors() - 2));
        pool.shutdown();
    }
}
