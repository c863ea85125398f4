// expect: deadlock
// release: 8
// A thread needs its own monitor to end, so joining it under a lock that its holder wants never returns.
public class LockedThreadObject {
    public static void main(String[] args) throws Exception {
        Object outer = new Object();
        Thread worker = new Thread();
        Thread meddler = new Thread(() -> {
            synchronized (worker) {
                synchronized (outer) {
                    assert Thread.holdsLock(worker);
                }
            }
        });
        worker.start();
        meddler.start();
        synchronized (outer) {
            worker.join();
        }
    }
}
