// expect: assertion
// release: 8
// needs: spurious-wakeup

import java.util.concurrent.locks.LockSupport;

// A park may return before its unpark.
public class ParkOnce {
    static volatile boolean ready;

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        new Thread(() -> {
            ready = true;
            LockSupport.unpark(main);
        }).start();
        LockSupport.park();
        assert ready;
    }
}
