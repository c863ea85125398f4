// expect: verified
// release: 11
// The repair of WatchdogSeesCycle.
import java.lang.management.*;
import java.util.concurrent.locks.*;

public class WatchdogSeesNoCycle {
    static void take(Lock first, Lock second) {
        first.lock();
        try {
            second.lockInterruptibly();
            second.unlock();
        } catch (InterruptedException rescued) {
            // The watchdog has ended the wait.
        } finally {
            first.unlock();
        }
    }

    public static void main(String[] args) throws Exception {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        Lock left = new ReentrantLock(), right = new ReentrantLock();
        Thread one = new Thread(() -> take(left, right)), other = new Thread(() -> take(left, right));
        one.start();
        other.start();
        long[] deadlocked = bean.findDeadlockedThreads();
        one.interrupt();
        assert deadlocked == null : "a cycle of " + deadlocked.length;
    }
}
