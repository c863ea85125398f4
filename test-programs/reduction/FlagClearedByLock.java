// expect: verified
// options: --outcomes
// outcome: false
// outcome: true
import java.util.concurrent.locks.ReentrantLock;

/** A thread that waits in {@code lock} clears its interrupt flag, and sets it again afterwards. */
public class FlagClearedByLock {
    public static void main(String[] args) {
        ReentrantLock lock = new ReentrantLock();
        Thread waiter = new Thread(lock::lock);
        lock.lock();
        waiter.start();
        waiter.interrupt();
        lock.unlock();
        System.out.println(waiter.isInterrupted());
    }
}
