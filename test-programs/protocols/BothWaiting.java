// expect: property
// message: of ReentrantLock does not allow lock here: expected unlock

import heddle.Protocol;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

// A call counts before it blocks, so the calls of all threads on a lock need not alternate.
public class BothWaiting {
    static final Lock lock = Protocol.of(new ReentrantLock(), "(lock unlock)*");

    static void work() {
        lock.lock();
        lock.unlock();
    }

    public static void main(String[] args) {
        new Thread(BothWaiting::work).start();
        work();
    }
}
