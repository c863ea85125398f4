// expect: assertion
// release: 8
// message: no permit

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

// Even the longest timeout expires.
public class LongestTimeout {
    public static void main(String[] args) throws InterruptedException {
        assert new Semaphore(0).tryAcquire(Long.MAX_VALUE, TimeUnit.NANOSECONDS) : "no permit";
    }
}
