// expect: verified
// release: 8

import java.util.concurrent.TimeUnit;

// After sleep(50), more than 50 ms have passed.
public class TtlAfterSleep {
    public static void main(String[] args) throws Exception {
        long ttl = TimeUnit.MILLISECONDS.toNanos(50), created = System.nanoTime();
        Thread.sleep(50);
        boolean expired = System.nanoTime() - created > ttl;
        assert expired;
    }
}
