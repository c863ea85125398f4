// expect: verified
// covered: plain stall sleep spurious-wakeup
// options: --max-states 20000 --strategy dfs
// A poll that has stalled leads to nothing that one which has not cannot do.
import java.util.concurrent.locks.LockSupport;

public class TinyPolls {
    static volatile boolean isReady;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            try {
                Thread.sleep(10);
            } catch (InterruptedException e) {
                return;
            }
            isReady = true;
        }).start();
        while (!isReady) LockSupport.parkNanos(1);
    }
}
