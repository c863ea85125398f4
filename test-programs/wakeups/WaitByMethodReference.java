// expect: assertion
// release: 8
// needs: spurious-wakeup

// A method reference calls the wait as directly as a lambda does.
public class WaitByMethodReference {
    interface Waiting {
        void run() throws InterruptedException;
    }

    static final Object LOCK = new Object();
    static boolean ready;

    public static void main(String[] args) throws Exception {
        Waiting waiting = LOCK::wait;
        synchronized (LOCK) {
            new Thread(() -> {
                synchronized (LOCK) {
                    ready = true;
                    LOCK.notifyAll();
                }
            }).start();
            waiting.run();
            assert ready;
        }
    }
}
