// expect: assertion
// options: --strategy dfs
// Each thread makes a lock of its own, for a block that does more than add. The two get one address.
public class BlocksUnderNewLocks {
    static int count;

    static class Worker extends Thread {
        Object lock;

        @Override
        public void run() {
            lock = new Object();
            synchronized (lock) {
                count = 2 * count + 1;
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread one = new Worker(), other = new Worker();
        one.start();
        other.start();
        one.join();
        other.join();
        assert count == 3;
    }
}
