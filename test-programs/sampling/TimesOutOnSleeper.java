// expect: verified
// A sleep must not overtake a shorter wait that is about to begin, also where the heap is large.

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class TimesOutOnSleeper {
    static int[] ballast;

    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        Thread sleeper = new Thread(() -> {
            try { Thread.sleep(500); } catch (InterruptedException e) { return; }
            done.countDown();
        });
        sleeper.start();
        int[] large = new int[50_000];
        for (int i = 0; i < 3; i++) synchronized (done) { large[i]++; }
        assert !done.await(100, TimeUnit.MILLISECONDS);
        sleeper.join();
        ballast = large;
    }
}
