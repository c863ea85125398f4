// expect: assertion
// release: 8
// needs: stall

import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

// A task that is scheduled in 1 ms can run beside main, and lose an update.
public class ScheduledTaskOverlaps {
    public static void main(String[] args) throws Exception {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        AtomicInteger pending = new AtomicInteger(), flushed = new AtomicInteger();
        Future<?> flush = timer.schedule(() -> {
            flushed.addAndGet(pending.get());
            Thread.yield();
            pending.set(0);
        }, 1, TimeUnit.MILLISECONDS);
        for (int i = 0; i < 3; i++) {
            pending.incrementAndGet();
            Thread.yield();
        }
        flush.get();
        timer.shutdown();
        assert pending.get() + flushed.get() == 3 : "an event was lost";
    }
}
