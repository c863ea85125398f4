// expect: assertion
// needs: stall
// options: --strategy dfs
// Main is the only thread that can move, but a stall can end the wait of the other at any moment.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class SoloBesideADeadline {
    static volatile int phase;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            try {
                new CountDownLatch(1).await(5050, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                return;
            }
            assert phase != 2;
        }).start();
        Thread.sleep(5000);
        for (int i = 1; i <= 3; i++) phase = i;
    }
}
