/** What damaged traces are replayed on. It has each kind of step, and several ways to fail. */
final class Scheduled {
    private static final Object LOCK = new Object();
    private static int count;

    private Scheduled() {}

    public static void main(String[] args) throws InterruptedException {
        Thread timed = new Thread(() -> await(10), "timed");
        timed.start();
        new Thread(() -> await(0), "patient").start();
        count += heddle.Verify.anyInt(1, 2);
        synchronized (LOCK) {
            LOCK.notify();
        }
        timed.join();
        assert count != 2;
    }

    private static void await(long milliseconds) {
        count++;
        synchronized (LOCK) {
            try {
                LOCK.wait(milliseconds);
            } catch (InterruptedException interruption) {
                throw new IllegalStateException(interruption);
            }
        }
    }
}
