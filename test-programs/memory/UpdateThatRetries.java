// expect: verified
// release: 8
// covered: plain

import java.util.concurrent.atomic.AtomicInteger;

// The weak compare-and-set inside `updateAndGet` gives no occasion.
public class UpdateThatRetries {
    public static void main(String[] args) {
        AtomicInteger count = new AtomicInteger();
        new Thread(() -> count.updateAndGet(it -> it + 1)).start();
        count.updateAndGet(it -> it + 1);
    }
}
