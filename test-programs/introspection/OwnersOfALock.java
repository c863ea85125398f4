// expect: verified
// release: 11
// options: --outcomes
// outcome: null alive
// outcome: null ended
// outcome: main alive
// outcome: main ended
// A look finds a waiter before its wait, in it, or after it.
import java.lang.management.*;
import java.util.concurrent.locks.*;

public class OwnersOfALock {
    public static void main(String[] args) throws Exception {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        Lock lock = new ReentrantLock();
        Thread waiter = new Thread(lock::lock);
        lock.lock();
        waiter.start();
        String before = bean.getThreadInfo(waiter.getId()).getLockOwnerName();
        lock.unlock();
        System.out.println(before + " " + (bean.getThreadInfo(waiter.getId()) == null ? "ended" : "alive"));
    }
}
