// expect: deadlock
// Philosophers who all take one fork before any takes a second. The argument says how many.
import java.util.concurrent.CountDownLatch;

public class Ring {
    static void dine(Object left, Object right, CountDownLatch seated) {
        synchronized (left) {
            seated.countDown();
            try {
                seated.await();
            } catch (InterruptedException e) {
                return;
            }
            synchronized (right) {
                right.hashCode();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int size = args.length == 0 ? 5 : Integer.parseInt(args[0]);
        Object[] forks = new Object[size];
        for (int i = 0; i < size; i++) {
            forks[i] = new Object();
        }
        CountDownLatch seated = new CountDownLatch(size);
        Thread[] guests = new Thread[size];
        for (int i = 0; i < size; i++) {
            Object left = forks[i];
            Object right = forks[(i + 1) % size];
            guests[i] = new Thread(() -> dine(left, right, seated), "philosopher-" + i);
            guests[i].start();
        }
        guests[0].join();
    }
}
