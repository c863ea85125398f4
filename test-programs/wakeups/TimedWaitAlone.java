// expect: assertion
// release: 8
// needs: spurious-wakeup

// A timed wait is no sleep, even before any thread has started.
public class TimedWaitAlone {
    static final Object LOCK = new Object();

    public static void main(String[] args) throws Exception {
        long start = System.nanoTime();
        synchronized (LOCK) {
            LOCK.wait(2000);
        }
        assert System.nanoTime() - start > 1_000_000_000;
    }
}
