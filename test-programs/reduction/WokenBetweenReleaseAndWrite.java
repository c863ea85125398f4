// expect: assertion
// options: --strategy dfs
// Nobody is about to take the lock when main does, but the waiter can come in just after it.
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

public class WokenBetweenReleaseAndWrite {
    static final ReentrantLock lock = new ReentrantLock();
    static final Condition condition = lock.newCondition();
    static boolean isReady;
    static volatile boolean isAnnounced;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            lock.lock();
            while (!isReady) condition.awaitUninterruptibly();
            lock.unlock();
            assert isAnnounced;
        }).start();
        Thread.sleep(5000);
        lock.lock();
        isReady = true;
        condition.signal();
        lock.unlock();
        isAnnounced = true;
    }
}
