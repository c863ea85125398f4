// expect: assertion
// release: 14

import java.util.concurrent.locks.ReentrantLock;

// A thread that waits for a lock clears its flag meanwhile, however early that was set.
public class InterruptedBeforeItsStart {
    public static void main(String[] args) {
        ReentrantLock lock = new ReentrantLock();
        Thread waiter = new Thread(lock::lock);
        waiter.interrupt();
        lock.lock();
        waiter.start();
        assert waiter.isInterrupted();
        lock.unlock();
    }
}
