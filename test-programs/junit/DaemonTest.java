// release: 8
// test: failsAfterAnHour exception
// test: failsBesideAHeartbeat exception
// test: failsOnItsTenthRun assertion
// test: failsInATimer exception
// test: locksBothWaysLater deadlock
// test: endsLater verified
// test: countsForEver verified
// test: keepsHouse verified
// Daemons go on after the test, as they would while other tests run.

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

public class DaemonTest {
    private final ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(1, DaemonTest::daemon);
    private long runs;

    static Thread daemon(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    }

    static void sleep(int seconds) {
        try {
            TimeUnit.SECONDS.sleep(seconds);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void after(int seconds, Runnable task) {
        daemon(() -> {
            sleep(seconds);
            task.run();
        }).start();
    }

    static void lock(Object first, Object second) {
        synchronized (first) {
            synchronized (second) {}
        }
    }

    @Test
    void failsAfterAnHour() {
        after(3600, () -> Integer.parseInt("late"));
    }

    @Test
    void failsBesideAHeartbeat() {
        countsForEver();
        after(40, () -> Integer.parseInt("late"));
    }

    @Test
    void failsOnItsTenthRun() {
        scheduler.scheduleAtFixedRate(() -> assertTrue(++runs < 10), 5, 5, TimeUnit.SECONDS);
    }

    @Test
    void failsInATimer() {
        new Timer(true).schedule(new TimerTask() {
            @Override
            public void run() {
                Integer.parseInt("late");
            }
        }, 5000);
    }

    @Test
    void locksBothWaysLater() {
        Object left = new Object();
        Object right = new Object();
        after(5, () -> lock(left, right));
        after(5, () -> lock(right, left));
    }

    @Test
    void endsLater() {
        after(5, () -> runs++);
    }

    @Test
    void countsForEver() {
        daemon(() -> {
            for (; ; runs++) {
                sleep(1);
            }
        }).start();
    }

    @Test
    void keepsHouse() {
        scheduler.scheduleAtFixedRate(System::nanoTime, 30, 30, TimeUnit.SECONDS);
    }
}
