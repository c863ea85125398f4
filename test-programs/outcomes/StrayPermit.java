// expect: verified
// release: 8
// options: --outcomes --no-spurious-wakeups
// outcome: permit
// outcome: none
// An unlock may unpark a waiter that then gets the lock without parking, and so keeps the permit.
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class StrayPermit {
    static final ReentrantLock LOCK = new ReentrantLock();

    public static void main(String[] args) {
        LOCK.lock();
        new Thread(() -> {
            LOCK.lock();
            long start = System.nanoTime();
            LockSupport.parkNanos(2_000_000_000L);
            System.out.println(System.nanoTime() - start < 1_000_000_000L ? "permit" : "none");
        }).start();
        // The real lock runs only in a program that has permits of its own to give.
        LockSupport.unpark(Thread.currentThread());
        LOCK.unlock();
    }
}
