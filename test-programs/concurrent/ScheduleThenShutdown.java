// expect: verified
// release: 8
// A task that is scheduled before the shutdown runs.

import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

public class ScheduleThenShutdown {
    public static void main(String[] args) throws Exception {
        ScheduledExecutorService timer = new ScheduledThreadPoolExecutor(1);
        try {
            Future<Integer> answer = timer.schedule(() -> 1, 0, TimeUnit.SECONDS);
            new Thread(timer::shutdown).start();
            answer.get();
        } catch (RejectedExecutionException | CancellationException refused) {
            // Both are proper answers.
        }
    }
}
