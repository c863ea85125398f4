// expect: deadlock
// release: 8
// needs: none

// A wake-up that need never come rescues nobody.
public class LostNotification {
    static final Object LOCK = new Object();

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            synchronized (LOCK) {
                LOCK.notify();
            }
        }).start();
        synchronized (LOCK) {
            LOCK.wait();
        }
    }
}
