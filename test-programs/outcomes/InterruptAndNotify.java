// expect: verified
// release: 8
// options: --outcomes --no-spurious-wakeups
// outcome: interrupted
// outcome: notified true
// A waiter that is both interrupted and notified may throw, or return with its flag set.
public class InterruptAndNotify {
    static final Object lock = new Object();
    static boolean waiting;

    static void await() {
        synchronized (lock) {
            waiting = true;
            lock.notify();
            try {
                lock.wait();
                System.out.println("notified " + Thread.interrupted());
            } catch (InterruptedException e) {
                System.out.println("interrupted");
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Thread waiter = new Thread(InterruptAndNotify::await);
        waiter.start();
        synchronized (lock) {
            while (!waiting) {
                lock.wait();
            }
            waiter.interrupt();
            lock.notify();
        }
    }
}
