// expect: deadlock
// release: 8
// shutdown finds the queue empty, schedule adds its task, and the pool ends. Nobody runs or cancels the task.

import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

public class ScheduleRacesShutdown {
    public static void main(String[] args) throws Exception {
        ScheduledExecutorService timer = new ScheduledThreadPoolExecutor(1);
        new Thread(timer::shutdown).start();
        try {
            Future<Integer> answer = timer.schedule(() -> 1, 0, TimeUnit.SECONDS);
            answer.get();
        } catch (RejectedExecutionException | CancellationException refused) {
            // Both are proper answers.
        }
    }
}
