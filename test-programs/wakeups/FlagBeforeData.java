// expect: assertion
// release: 8
// needs: spurious-wakeup

// The loop is proper, but the flag is set before the data, and only the notification comes after.
public class FlagBeforeData {
    static final Object LOCK = new Object();
    static boolean ready;
    static int data;

    public static void main(String[] args) throws Exception {
        synchronized (LOCK) {
            new Thread(() -> {
                synchronized (LOCK) {
                    ready = true;
                }
                synchronized (LOCK) {
                    data = 1;
                    LOCK.notifyAll();
                }
            }).start();
            while (!ready) {
                LOCK.wait();
            }
            assert data == 1;
        }
    }
}
