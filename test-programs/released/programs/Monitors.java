// expect: deadlock
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

public class Monitors {
    static final Object left = new Object(), right = new Object();
    static final CountDownLatch started = new CountDownLatch(1);
    static final AtomicInteger entries = new AtomicInteger();

    static void enter(Object first, Object second) {
        synchronized (first) {
            synchronized (second) {
                entries.incrementAndGet();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            started.countDown();
            enter(right, left);
        }).start();
        started.await();
        System.out.println("entering");
        enter(left, right);
    }
}
