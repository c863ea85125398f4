// expect: deadlock
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Nothing but the locks themselves makes these threads depend on each other. */
public class EmptyLocks {
    static void nest(Lock outer, Lock inner) {
        outer.lock();
        inner.lock();
        inner.unlock();
        outer.unlock();
    }

    public static void main(String[] args) {
        Lock left = new ReentrantLock(), right = new ReentrantLock();
        new Thread(() -> nest(left, right)).start();
        new Thread(() -> nest(right, left)).start();
    }
}
