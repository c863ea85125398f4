// expect: deadlock
// release: 8
// message: main waits for `mutex`, held by Thread-0, which has ended
// The report names the owner of the program's own synchronizer.

import java.util.concurrent.locks.AbstractQueuedSynchronizer;

public class OwnLockNeverReleased {
    @SuppressWarnings("serial")
    static class Mutex extends AbstractQueuedSynchronizer {
        @Override
        protected boolean tryAcquire(int ignored) {
            boolean isTaken = compareAndSetState(0, 1);
            if (isTaken) {
                setExclusiveOwnerThread(Thread.currentThread());
            }
            return isTaken;
        }
    }

    static final Mutex mutex = new Mutex();

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> mutex.acquire(1));
        other.start();
        other.join();
        mutex.acquire(1);
    }
}
