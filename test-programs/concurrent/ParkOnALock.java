// expect: deadlock
// release: 8
// Any object can be the blocker of a park, a lock too.
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class ParkOnALock {
    public static void main(String[] args) {
        LockSupport.park(new ReentrantLock());
    }
}
