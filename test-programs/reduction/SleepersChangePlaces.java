// expect: assertion
import java.util.concurrent.atomic.AtomicInteger;

/** The only way to this result has like threads sorted while one of them is in a sleep set. */
public class SleepersChangePlaces {
    static final AtomicInteger sum = new AtomicInteger();
    static volatile int count, digits;

    public static void main(String[] args) throws InterruptedException {
        Runnable task = () -> {
            int seen = count;
            digits = digits * 3 + 1;
            count = seen + 1;
            sum.addAndGet(digits);
        };
        Thread[] threads = {new Thread(task), new Thread(task), new Thread(task)};
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assert !(count == 2 && digits == 1 && sum.get() == 6);
    }
}
