// expect: livelock
// release: 8
// After a lost update the count never reaches 2, and main polls for ever.

import java.util.concurrent.atomic.AtomicInteger;

public class LostCountPollsForEver {
    public static void main(String[] args) throws Exception {
        AtomicInteger count = new AtomicInteger();
        new Thread(() -> count.set(count.get() + 1)).start();
        count.set(count.get() + 1);
        while (count.get() < 2) {
            Thread.sleep(10);
        }
    }
}
