// expect: deadlock
// release: 8
// message: waits for the ReentrantReadWriteLock `index`, held for reading by main and Thread-0
// A cycle through the second reader of a lock counts although the first reader runs for ever.

import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class ReadLockCycleWhileSpinning {
    static final ReadWriteLock index = new ReentrantReadWriteLock();
    static final Object journal = new Object();

    public static void main(String[] args) throws Exception {
        index.readLock().lock();
        new Thread(() -> {
            index.readLock().lock();
            Thread writer = new Thread(() -> {
                synchronized (journal) {
                    index.writeLock().lock();
                }
            });
            writer.start();
            synchronized (journal) {
                index.readLock().unlock();
            }
        }).start();
        while (true) {
            Thread.yield();
        }
    }
}
