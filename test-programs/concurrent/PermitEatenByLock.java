// expect: deadlock
// release: 8
// message: Thread-0 is parked
// Waiting for a contended lock uses up the permit that was meant for the later park.

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class PermitEatenByLock {
    public static void main(String[] args) throws Exception {
        Lock lock = new ReentrantLock();
        Thread worker = new Thread(() -> {
            lock.lock();
            lock.unlock();
            LockSupport.park();
        });
        lock.lock();
        worker.start();
        LockSupport.unpark(worker);
        Thread.sleep(1000);
        lock.unlock();
    }
}
