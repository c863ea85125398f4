// expect: assertion
// needs: stall
// options: --strategy dfs
// The clock jumps by 40 ms only where a stall has already taken the other 60.
import java.util.concurrent.locks.LockSupport;

public class LessStallLeft {
    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> LockSupport.parkNanos(60_000_000));
        Thread idle = new Thread(() -> {});
        other.start();
        idle.start();
        other.join();
        idle.join();
        long start = System.nanoTime();
        long millis = (System.nanoTime() - start) / 1_000_000;
        assert millis != 40;
    }
}
