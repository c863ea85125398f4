// expect: assertion
// release: 8
// needs: stall

import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

// get(2 ms) on a task of 3 ms succeeds when main is a little late.
public class SleeperVersusTimedGet {
    public static void main(String[] args) throws Exception {
        FutureTask<Integer> task = new FutureTask<>(() -> {
            Thread.sleep(3);
            return 1;
        });
        new Thread(task).start();
        try {
            task.get(2, TimeUnit.MILLISECONDS);
            throw new AssertionError("expected a timeout");
        } catch (TimeoutException expected) {}
    }
}
