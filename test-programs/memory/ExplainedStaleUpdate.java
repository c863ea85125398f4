// expect: assertion
// release: 9
// needs: reordering
// A compare-and-set that fails is a read, and can be stale.
import java.util.concurrent.atomic.AtomicInteger;

public class ExplainedStaleUpdate {
    static final AtomicInteger state = new AtomicInteger();
    static boolean ready;

    public static void main(String[] args) throws InterruptedException {
        Thread writer = new Thread(() -> {
            state.setOpaque(1);
            ready = true;
        });
        writer.start();
        if (ready) {
            assert state.compareAndExchangeAcquire(1, 2) == 1;
        }
        writer.join();
    }
}
