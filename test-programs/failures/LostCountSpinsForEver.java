// expect: livelock
// release: 8
// The same hang without the clock.

import java.util.concurrent.atomic.AtomicInteger;

public class LostCountSpinsForEver {
    public static void main(String[] args) throws Exception {
        AtomicInteger count = new AtomicInteger();
        new Thread(() -> count.set(count.get() + 1)).start();
        count.set(count.get() + 1);
        while (count.get() < 2) {
            Thread.yield();
        }
    }
}
