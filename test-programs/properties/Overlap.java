// expect: property
// message: two readers at once
// The lock is too coarse: readers never overlap.
import heddle.Verify;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class Overlap {
    static final ReadWriteLock LOCK = new ReentrantReadWriteLock();
    static final AtomicInteger READERS = new AtomicInteger();

    static void read() {
        Lock lock = LOCK.writeLock();
        lock.lock();
        READERS.incrementAndGet();
        READERS.decrementAndGet();
        lock.unlock();
    }

    public static void main(String[] args) {
        Verify.reachable("two readers at once", () -> READERS.get() == 2);
        new Thread(Overlap::read).start();
        read();
    }
}
