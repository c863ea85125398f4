// expect: verified
// options: --outcomes --timeouts any
// outcome: false
// outcome: true
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A wait that finds the latch open shows no sign that it could have timed out. */
public class ImpatientWaiter {
    static volatile int delay;

    public static void main(String[] args) throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        new Thread(latch::countDown).start();
        new Thread(() -> {
            delay = 1;
            delay = 2;
            delay = 3;
            try {
                System.out.println(latch.await(5, TimeUnit.SECONDS));
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }).start();
    }
}
