// expect: assertion
// options: --strategy dfs
// Main runs solo, until it opens the latch on which the other thread waits.
import java.util.concurrent.CountDownLatch;

public class SoloUntilTheLatchOpens {
    static volatile int phase;

    public static void main(String[] args) throws InterruptedException {
        CountDownLatch latch = new CountDownLatch(2);
        new Thread(() -> {
            try {
                latch.await();
            } catch (InterruptedException e) {
                return;
            }
            assert phase != 3;
        }).start();
        Thread.sleep(5000);
        phase = 1;
        latch.countDown();
        phase = 2;
        latch.countDown();
        phase = 3;
        phase = 4;
    }
}
