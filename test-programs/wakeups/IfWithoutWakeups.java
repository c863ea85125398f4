// expect: verified
// release: 8
// options: --no-spurious-wakeups
// covered: plain

// The option turns such wake-ups off.
public class IfWithoutWakeups {
    static final Object LOCK = new Object();
    static boolean ready;
    static int data;

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            synchronized (LOCK) {
                ready = true;
                LOCK.notifyAll();
            }
        }).start();
        synchronized (LOCK) {
            if (!ready) {
                LOCK.wait();
            }
            assert ready;
        }
    }
}
