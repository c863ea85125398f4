// expect: verified
// release: 8

import java.util.concurrent.atomic.AtomicInteger;

// A loop that only polls the clock has few states, however long it waits.
public class SpinOnClockBesideWorker {
    public static void main(String[] args) throws Exception {
        AtomicInteger count = new AtomicInteger();
        new Thread(count::incrementAndGet).start();
        long deadline = System.nanoTime() + 3_000_000_000L;
        while (System.nanoTime() < deadline) {
            Thread.yield();
        }
        assert count.get() == 1;
    }
}
