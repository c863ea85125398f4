// expect: assertion
// options: --strategy dfs --no-spurious-wakeups
// The second waiter can take the lock between the first one's two turns.
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

public class SecondSignalled {
    static final ReentrantLock lock = new ReentrantLock();
    static final Condition opened = lock.newCondition();
    static boolean isHalfDone;

    public static void main(String[] args) throws InterruptedException {
        new Thread(SecondSignalled::first).start();
        Thread.sleep(2000);
        new Thread(SecondSignalled::second).start();
        Thread.sleep(2000);
        lock.lock();
        opened.signalAll();
        lock.unlock();
    }

    static void first() {
        lock.lock();
        opened.awaitUninterruptibly();
        isHalfDone = true;
        lock.unlock();
        lock.lock();
        isHalfDone = false;
        lock.unlock();
    }

    static void second() {
        lock.lock();
        opened.awaitUninterruptibly();
        boolean seen = isHalfDone;
        lock.unlock();
        assert !seen;
    }
}
