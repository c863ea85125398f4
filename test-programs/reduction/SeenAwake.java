// expect: verified
// options: --outcomes
// outcome: false
// outcome: true
import java.util.concurrent.CountDownLatch;

/** A thread that has left a wait shows that before it does anything else. */
public class SeenAwake {
    static volatile boolean hasWritten;

    public static void main(String[] args) {
        CountDownLatch latch = new CountDownLatch(1);
        Thread waiter = new Thread(() -> {
            try {
                latch.await();
                hasWritten = true;
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        waiter.start();
        while (waiter.getState() != Thread.State.WAITING) Thread.onSpinWait();
        latch.countDown();
        while (waiter.getState() == Thread.State.WAITING) Thread.onSpinWait();
        System.out.println(hasWritten);
    }
}
