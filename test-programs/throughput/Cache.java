// expect: incomplete
// release: 17
// options: --strategy pos --walks 5
// Eight threads do 200 operations each on a cache over a ConcurrentHashMap.
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

public class Cache {
    record Entry(int key, String value) {}

    final ConcurrentHashMap<Integer, Entry> map = new ConcurrentHashMap<>();
    final AtomicLong reads = new AtomicLong();

    Entry get(int key) {
        reads.incrementAndGet();
        Entry entry = map.get(key);
        return entry != null ? entry : map.computeIfAbsent(key, k -> new Entry(k, "value-" + k));
    }

    public static void main(String[] args) throws InterruptedException {
        Cache cache = new Cache();
        Thread[] threads = new Thread[8];
        for (int t = 0; t < threads.length; t++) {
            int id = t;
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 200; i++) {
                    int key = (id * 31 + i * 7) % 64;
                    if (i % 10 == 9) {
                        cache.map.remove(key);
                    } else if (cache.get(key).key() != key) {
                        throw new AssertionError();
                    }
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assert cache.reads.get() == 8 * 180;
    }
}
