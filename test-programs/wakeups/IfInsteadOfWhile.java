// expect: assertion
// release: 8
// needs: spurious-wakeup

// A wait under `if` may wake for no reason.
public class IfInsteadOfWhile {
    static boolean ready;

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        new Thread(() -> {
            synchronized (lock) {
                ready = true;
                lock.notifyAll();
            }
        }).start();
        synchronized (lock) {
            if (!ready)
                lock.wait();
            assert ready;
        }
    }
}
