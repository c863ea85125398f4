// expect: verified
// options: --max-stall 0 --sleeps ordered --no-spurious-wakeups
// The polls of one thread do not make the sleep of another last many times as long.
import java.util.concurrent.locks.LockSupport;

public class TinyParksKeepTime {
    static volatile boolean isReady;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            while (!isReady) LockSupport.parkNanos(1);
        }).start();
        long start = System.nanoTime();
        Thread.sleep(1);
        long nanos = System.nanoTime() - start;
        isReady = true;
        assert nanos < 2_000_000 : nanos;
    }
}
