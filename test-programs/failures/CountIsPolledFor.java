// expect: verified
// release: 8
// The count reaches 2 on every schedule.

import java.util.concurrent.atomic.AtomicInteger;

public class CountIsPolledFor {
    public static void main(String[] args) throws Exception {
        AtomicInteger count = new AtomicInteger();
        new Thread(() -> count.incrementAndGet()).start();
        count.incrementAndGet();
        while (count.get() < 2) {
            Thread.sleep(10);
        }
    }
}
