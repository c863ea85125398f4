// expect: verified
// covered: plain reordering
// release: 8

// The reference races, but the field is written and read under one lock.
public class GuardedByItsOwnLock {
    static GuardedByItsOwnLock instance;

    private final Object lock = new Object();
    private int size;

    GuardedByItsOwnLock() {
        synchronized (lock) {
            size = 1;
        }
    }

    public static void main(String[] args) {
        new Thread(() -> instance = new GuardedByItsOwnLock()).start();
        GuardedByItsOwnLock seen = instance;
        if (seen != null) {
            synchronized (seen.lock) {
                assert seen.size == 1;
            }
        }
    }
}
