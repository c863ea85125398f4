// expect: verified
// options: --max-states 2000
// Additions whose results nobody reads commute, under a monitor and on atomics alike.
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

public class ManyAdditions {
    static final AtomicLong bytes = new AtomicLong();
    static final LongAdder calls = new LongAdder();
    static final int[] hits = new int[1];
    static int count;
    long balance;

    static synchronized void add() {
        count++;
    }

    synchronized void withdraw(int amount) {
        balance -= amount;
    }

    static void inParallel(int count, Runnable work) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) (threads[i] = new Thread(work)).start();
        for (Thread thread : threads) thread.join();
    }

    public static void main(String[] args) throws InterruptedException {
        ManyAdditions account = new ManyAdditions();
        inParallel(10, () -> {
            for (int i = 0; i < 100; i++) {
                add();
                account.withdraw(2);
                bytes.addAndGet(3);
                calls.increment();
                synchronized (hits) {
                    hits[0]++;
                }
            }
        });
        assert count == 1000 && account.balance == -2000 && hits[0] == 1000;
        assert bytes.get() == 3000 && calls.sum() == 1000;
    }
}
