// expect: verified
// release: 8
// covered: plain spurious-wakeup

// One wait of an execution returns for no reason, and not two.
public class OnlyOnce {
    static final Object LOCK = new Object();
    static boolean ready;
    static int data;

    public static void main(String[] args) throws Exception {
        synchronized (LOCK) {
            new Thread(() -> {
                synchronized (LOCK) {
                    ready = true;
                    LOCK.notifyAll();
                }
            }).start();
            for (int i = 0; i < 2 && !ready; i++) {
                LOCK.wait();
            }
            assert ready;
        }
    }
}
