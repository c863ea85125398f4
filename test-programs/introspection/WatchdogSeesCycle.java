// expect: assertion
// release: 11
// message: a cycle of 2
// A cycle that an interrupt can end is no violation by itself, but the bean tells of it.
import java.lang.management.*;
import java.util.concurrent.locks.*;

public class WatchdogSeesCycle {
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
        Thread one = new Thread(() -> take(left, right)), other = new Thread(() -> take(right, left));
        one.start();
        other.start();
        long[] deadlocked = bean.findDeadlockedThreads();
        one.interrupt();
        assert deadlocked == null : "a cycle of " + deadlocked.length;
    }
}
