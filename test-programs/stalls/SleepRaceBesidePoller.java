// expect: assertion
// release: 8
// needs: stall

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

// Relying on sleep(5) is a bug, also while an unrelated thread polls with a shorter timeout.
public class SleepRaceBesidePoller {
    public static void main(String[] args) throws Exception {
        BlockingQueue<String> log = new LinkedBlockingQueue<>();
        CountDownLatch loggerUp = new CountDownLatch(1);
        Thread logger = new Thread(() -> {
            loggerUp.countDown();
            try {
                while (true)
                    log.poll(1, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {}
        });
        logger.start();
        loggerUp.await();
        AtomicBoolean ready = new AtomicBoolean();
        new Thread(() -> ready.set(true)).start();
        Thread.sleep(5);
        boolean wasReady = ready.get();
        logger.interrupt();
        assert wasReady;
    }
}
