// expect: verified
// options: --outcomes
// outcome: false
// outcome: true
import java.util.concurrent.CountDownLatch;

/** A wait that finds the latch open shows no sign that the thread could have been seen waiting. */
public class SeenWaiting {
    static volatile int delay;

    public static void main(String[] args) {
        CountDownLatch latch = new CountDownLatch(1);
        Thread waiter = new Thread(() -> {
            delay = 1;
            delay = 2;
            try {
                latch.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        waiter.start();
        latch.countDown();
        System.out.println(waiter.getState() == Thread.State.WAITING);
    }
}
