// expect: verified
// release: 8

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

// Both threads lock in one fixed order.
public class ListLockOrder {
    public static void main(String[] args) throws Exception {
        ReentrantLock a = new ReentrantLock();
        ReentrantLock b = new ReentrantLock();
        List<ReentrantLock> all = Arrays.asList(b, a);
        Thread audit = new Thread(() -> {
            all.forEach(ReentrantLock::lock);
            all.forEach(ReentrantLock::unlock);
        });
        audit.start();
        b.lock();
        a.lock();
        a.unlock();
        b.unlock();
        audit.join();
    }
}
