// expect: assertion
// release: 8
// message: not counted yet
// A future is done before its pool has counted the task.

import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;

public class CompletedCountLags {
    public static void main(String[] args) throws Exception {
        ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(2);
        pool.submit(() -> 1).get();
        long count = pool.getCompletedTaskCount();
        pool.shutdown();
        assert count == 1 : "not counted yet";
    }
}
