// expect: incomplete
// release: 8
// options: --strategy pos --walks 5
// Three threads each fill, sort and hash 20,000 private ints between five uses of a lock.
import java.util.Arrays;

public class Compute {
    static long total;

    static long work(int seed) {
        int[] data = new int[20_000];
        for (int i = 0; i < data.length; i++) {
            data[i] = seed = seed * 1103515245 + 12345;
        }
        Arrays.sort(data);
        long hash = 0;
        for (int value : data) {
            hash = hash * 31 + value;
        }
        return hash;
    }

    public static void main(String[] args) throws InterruptedException {
        total = 0;
        Object lock = new Object();
        Thread[] threads = new Thread[3];
        for (int t = 0; t < threads.length; t++) {
            int id = t;
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 5; i++) {
                    long hash = work(id * 100 + i);
                    synchronized (lock) {
                        total += hash;
                    }
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assert total != 0;
    }
}
