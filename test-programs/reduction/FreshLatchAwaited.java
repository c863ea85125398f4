// expect: verified
// options: --strategy dfs
// The daemon blocks on an object that its probe has made, and that no state holds.
import java.util.concurrent.CountDownLatch;

public class FreshLatchAwaited {
    public static void main(String[] args) {
        Thread idle = new Thread(() -> {
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        idle.setDaemon(true);
        idle.start();
    }
}
