// expect: verified
// options: --outcomes
// outcome: false 0
// outcome: false 1
// outcome: true 1
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Whether main is blocked depends on which like thread has won, which it learns by a plain read. */
public class WinnerBehindLatch {
    static final AtomicInteger tickets = new AtomicInteger();
    static final CountDownLatch decided = new CountDownLatch(1), done = new CountDownLatch(1);
    static Thread winner;
    static volatile int progress;

    static void work() {
        if (tickets.getAndIncrement() == 0) {
            winner = Thread.currentThread();
            decided.countDown();
            progress = 1;
            done.countDown();
        }
    }

    public static void main(String[] args) throws Exception {
        Runnable task = WinnerBehindLatch::work;
        Thread first = new Thread(task), second = new Thread(task);
        first.start();
        second.start();
        decided.await();
        if (winner == first) done.await();
        System.out.println((winner == first) + " " + progress);
    }
}
