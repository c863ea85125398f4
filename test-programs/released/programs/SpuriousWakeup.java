// expect: assertion
// options: --spurious-wakeups
import java.util.concurrent.locks.*;

public class SpuriousWakeup {
    static final Lock lock = new ReentrantLock();
    static final Condition filled = lock.newCondition();
    static boolean isFull;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            lock.lock();
            isFull = true;
            filled.signal();
            lock.unlock();
        }).start();
        lock.lock();
        if (!isFull) filled.await();
        assert isFull : "woken too early";
        lock.unlock();
    }
}
