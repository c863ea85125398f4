// expect: assertion
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** An attempt finds a fair lock free, and takes it only after another has begun to wait for it. */
public class PastAFairLock {
    static boolean isWaitedFor;

    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock(true);
        Thread waiter = new Thread(lock::lock);
        new Thread(() -> {
            lock.lock();
            waiter.start();
            while (waiter.getState() != Thread.State.WAITING) {
                Thread.onSpinWait();
            }
            isWaitedFor = true;
            lock.unlock();
        }).start();
        if (lock.tryLock(0, TimeUnit.SECONDS)) {
            assert !isWaitedFor;
            lock.unlock();
        }
    }
}
