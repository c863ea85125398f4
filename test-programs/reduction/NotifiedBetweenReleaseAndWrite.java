// expect: assertion
// options: --strategy dfs --no-spurious-wakeups
// Main runs solo and takes a monitor that nobody is about to take, but the waiter can come in after it.
public class NotifiedBetweenReleaseAndWrite {
    static final Object monitor = new Object();
    static boolean isReady;
    static volatile boolean isAnnounced;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            try {
                synchronized (monitor) {
                    while (!isReady) monitor.wait();
                }
            } catch (InterruptedException e) {
                return;
            }
            assert isAnnounced;
        }).start();
        Thread.sleep(5000);
        synchronized (monitor) {
            isReady = true;
            monitor.notify();
        }
        isAnnounced = true;
    }
}
