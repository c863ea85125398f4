// expect: verified
// release: 8

import java.util.concurrent.atomic.AtomicInteger;

// Starting and joining a thread takes some time.
public class ThroughputDividesByZero {
    public static void main(String[] args) throws Exception {
        AtomicInteger done = new AtomicInteger();
        long start = System.nanoTime();
        Thread t = new Thread(done::incrementAndGet);
        t.start();
        t.join();
        System.out.println(done.get() * 1_000_000_000L / (System.nanoTime() - start) + " jobs a second");
    }
}
