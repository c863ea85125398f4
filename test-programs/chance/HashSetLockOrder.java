// expect: deadlock
// release: 8

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

// One thread locks in a HashSet's order and the other in a fixed one, so identity hashes decide.
public class HashSetLockOrder {
    public static void main(String[] args) throws Exception {
        ReentrantLock a = new ReentrantLock();
        ReentrantLock b = new ReentrantLock();
        Set<ReentrantLock> all = new HashSet<>(Arrays.asList(a, b));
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
