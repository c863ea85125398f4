// expect: property
// message: never held
// No field that the search watches shows who holds a modelled lock.
import heddle.Verify;
import java.util.concurrent.locks.ReentrantLock;

public class HeldLock {
    static final ReentrantLock LOCK = new ReentrantLock();

    public static void main(String[] args) {
        Verify.invariant("never held", () -> !LOCK.isLocked());
        LOCK.lock();
        LOCK.unlock();
    }
}
