// expect: verified
// options: --outcomes
// outcome: free
// outcome: locked
// One answer blocks at once, which must not cost the other.
import heddle.Verify;

public class ChoiceThenLock {
    static final Object LOCK = new Object();
    static volatile boolean hasChosen;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> {
            if (Verify.anyBoolean()) {
                System.out.println("free");
            } else {
                synchronized (LOCK) {
                    System.out.println("locked");
                }
            }
        });
        synchronized (LOCK) {
            other.start();
            hasChosen = true;
        }
        other.join();
    }
}
