// expect: unsupported
// release: 8
// message: 146 years

import java.util.concurrent.locks.LockSupport;

// The clock stops before this deadline, so the loop must not pass for an endless one.
public class BeyondTheClock {
    public static void main(String[] args) {
        long deadline = System.nanoTime() + Long.MAX_VALUE;
        while (deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(deadline - System.nanoTime());
        }
        assert false : "after the wait";
    }
}
