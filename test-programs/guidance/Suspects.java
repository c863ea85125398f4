// expect: verified
// release: 8
// args: gated

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

// Two threads, in the pattern that the argument names.
public class Suspects {
    static final Object first = new Object();
    static final Object second = new Object();
    static final Lock gate = new ReentrantLock();
    static final CountDownLatch done = new CountDownLatch(1);
    static int count;

    static void nest(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {
                count++;
            }
        }
    }

    static void act(String pattern, Object outer, Object inner) {
        if (pattern.equals("racy")) {
            count++;
        } else if (pattern.equals("gated")) {
            gate.lock();
            nest(outer, inner);
            gate.unlock();
        } else {
            nest(outer, inner);
        }
        done.countDown();
    }

    public static void main(String[] args) throws InterruptedException {
        String pattern = args[0];
        count = 1;
        Thread forth = new Thread(() -> act(pattern, first, second), "forth");
        Thread back = new Thread(() -> act(pattern, second, first), "back");
        forth.start();
        if (pattern.equals("latched")) {
            done.await();
        }
        back.start();
        forth.join();
        back.join();
        count = 0;
    }
}
