// expect: same-as-java
// release: 17
// Stacks, locks, owners and cycles of threads that are at rest.
import java.lang.management.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class ThreadDumps {
    static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();

    static class Outer {}

    static class Inner {}

    static Thread resting(String name, Callable<?> task) throws Exception {
        Thread thread = new Thread(new FutureTask<>(task), name);
        thread.setDaemon(true);
        thread.start();
        while (!isAtRest(thread)) {
            Thread.sleep(10);
        }
        return thread;
    }

    static boolean isAtRest(Thread thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        return thread.getState() != Thread.State.RUNNABLE
                || stack.length > 0 && stack[0].toString().contains("Net.accept");
    }

    static List<String> ownFrames(StackTraceElement[] stack) {
        return Arrays.stream(stack)
                .filter(it -> it.getClassName().equals("ThreadDumps"))
                .map(it -> it.getMethodName().replaceAll("\\d", "") + ":" + it.getLineNumber())
                .toList();
    }

    static void describe(Thread thread) {
        ThreadInfo info = BEAN.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        LockInfo lock = info.getLockInfo();
        System.out.println(info.getThreadName() + " " + info.getThreadState() + " " + info.isDaemon() + " "
                + info.getPriority() + " " + info.isInNative() + " " + info.getBlockedTime());
        System.out.println("  on " + (lock == null ? null : lock.getClassName()) + " of " + info.getLockOwnerName());
        System.out.println("  at " + ownFrames(info.getStackTrace()) + " " + ownFrames(thread.getStackTrace())
                + " " + ownFrames(Thread.getAllStackTraces().get(thread)) + " in " + info.getStackTrace()[0].getClassName());
        for (MonitorInfo monitor : info.getLockedMonitors()) {
            System.out.println("  holds " + monitor.getClassName() + " since " + monitor.getLockedStackFrame().getLineNumber());
        }
        for (LockInfo held : info.getLockedSynchronizers()) {
            System.out.println("  owns " + held.getClassName());
        }
    }

    static synchronized Object sleepHolding(Object monitor) throws Exception {
        synchronized (monitor) {
            Thread.sleep(100_000);
        }
        return null;
    }

    // This is one line, since HotSpot's interpreter shows a blocked thread at the next one.
    static Object enter(Object monitor) { synchronized (monitor) { return null; } }

    static Object cross(Object monitor, Semaphore turn, Lock lock) throws Exception {
        synchronized (monitor) {
            turn.acquire();
            lock.lockInterruptibly();
        }
        return null;
    }

    public static void main(String[] args) throws Exception {
        long started = BEAN.getTotalStartedThreadCount();
        int alive = BEAN.getThreadCount(), daemons = BEAN.getDaemonThreadCount();
        Object outer = new Outer(), inner = new Inner();
        Thread sleeper = resting("sleeper", () -> sleepHolding(outer));
        describe(sleeper);
        Thread blocked = resting("blocked", () -> enter(outer));
        describe(blocked);
        System.out.println(BEAN.getThreadInfo(blocked.getId()).getLockName().equals(outer.toString()));
        describe(resting("waiter", () -> {
            synchronized (inner) {
                inner.wait();
                return null;
            }
        }));
        describe(resting("latch", () -> new CountDownLatch(1).await(1, TimeUnit.HOURS)));
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        describe(resting("acceptor", () -> listener.accept()));
        System.out.println(Arrays.toString(BEAN.findDeadlockedThreads()));

        ReentrantLock lock = new ReentrantLock();
        Semaphore turn = new Semaphore(0);
        Thread first = resting("first", () -> cross(inner, turn, lock));
        Thread second = resting("second", () -> {
            lock.lock();
            return enter(inner);
        });
        turn.release();
        while (!lock.hasQueuedThreads() || !isAtRest(first)) {
            Thread.sleep(10);
        }
        describe(first);
        describe(second);
        System.out.println(Arrays.stream(BEAN.getThreadInfo(BEAN.findDeadlockedThreads()))
                .map(ThreadInfo::getThreadName).sorted().toList() + " " + BEAN.findMonitorDeadlockedThreads());
        System.out.println(BEAN.getThreadInfo(first.getId(), 1).getStackTrace().length + " "
                + Arrays.stream(BEAN.dumpAllThreads(true, true)).anyMatch(it -> it.toString().contains("\"second\"")));
        first.interrupt();
        first.join();
        second.join();
        System.out.println(BEAN.getThreadInfo(first.getId()) + " " + first.getStackTrace().length + " "
                + Arrays.stream(BEAN.getAllThreadIds()).filter(it -> it == first.getId() || it == sleeper.getId()).count());
        System.out.println(BEAN.getTotalStartedThreadCount() - started >= 7);
        System.out.println((BEAN.getThreadCount() - alive) + " " + (BEAN.getDaemonThreadCount() - daemons) + " "
                + (BEAN.getPeakThreadCount() >= alive + 7));
    }
}
