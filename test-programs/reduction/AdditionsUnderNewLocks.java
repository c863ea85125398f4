// expect: assertion
// options: --strategy dfs
// Each thread makes a lock of its own, for a block that only adds. The two get one address.
public class AdditionsUnderNewLocks {
    static int count;

    static class Worker extends Thread {
        Object lock;

        @Override
        public void run() {
            lock = new Object();
            synchronized (lock) {
                count++;
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread one = new Worker(), other = new Worker();
        one.start();
        other.start();
        one.join();
        other.join();
        assert count == 2;
    }
}
