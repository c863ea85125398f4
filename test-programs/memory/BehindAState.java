// expect: assertion
// release: 8
// needs: reordering
// races: BehindAState.result

import java.util.concurrent.locks.LockSupport;

// Seeing that a thread waits orders nothing.
public class BehindAState {
    static int result;

    public static void main(String[] args) {
        Thread worker = new Thread(() -> {
            result = 42;
            while (true) {
                LockSupport.park();
            }
        });
        worker.setDaemon(true);
        worker.start();
        while (worker.getState() != Thread.State.WAITING) {}
        assert result == 42;
    }
}
