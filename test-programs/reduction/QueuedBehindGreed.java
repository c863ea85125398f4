// expect: deadlock
import java.util.concurrent.Semaphore;

/** Main finds no permit. Before it queues one is there, and so is a waiter that needs two. */
public class QueuedBehindGreed {
    public static void main(String[] args) {
        Semaphore permits = new Semaphore(0);
        new Thread(() -> {
            permits.release();
            permits.acquireUninterruptibly(2);
        }).start();
        permits.acquireUninterruptibly();
        permits.release(2);
    }
}
