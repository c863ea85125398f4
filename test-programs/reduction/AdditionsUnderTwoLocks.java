// expect: assertion
// Each block only adds, but they do not exclude each other.
public class AdditionsUnderTwoLocks {
    static final Object left = new Object(), right = new Object();
    static volatile boolean isReady;
    static int count;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> {
            isReady = true;
            synchronized (left) {
                count++;
            }
        });
        other.start();
        synchronized (right) {
            count++;
        }
        other.join();
        assert count == 2;
    }
}
