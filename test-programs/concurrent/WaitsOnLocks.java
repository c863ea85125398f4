// expect: deadlock
// release: 8
// The report names a lock's holders where the lock knows them.

import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class WaitsOnLocks {
    static final ReadWriteLock catalogue = new ReentrantReadWriteLock();
    static final ReadWriteLock ledger = new ReentrantReadWriteLock();
    static final StampedLock position = new StampedLock();
    static final Exchanger<String> market = new Exchanger<>();

    public static void main(String[] args) throws Exception {
        catalogue.readLock().lock();
        ledger.writeLock().lock();
        position.writeLock();
        start(() -> catalogue.writeLock().lock());
        start(() -> ledger.readLock().lock());
        start(position::readLock);
        market.exchange("apples");
    }

    interface Wait {
        void run() throws Exception;
    }

    static void start(Wait wait) throws InterruptedException {
        new Thread(() -> {
            try {
                wait.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }).start();
        Thread.sleep(1000);
    }
}
