// expect: verified
// release: 8

// A wake-up for no reason changes nothing in a loop that tests its condition again.
public class WhileLoop {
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
            while (!ready) {
                LOCK.wait();
            }
        }
    }
}
