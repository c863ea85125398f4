// expect: incomplete
// release: 11
// jars: com.github.ben-manes.caffeine:caffeine:3.3.1
// options: --strategy pos --walks 5
// Four threads count 50 events each in a bounded cache of Caffeine, and no eviction loses a count.
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.atomic.AtomicInteger;

public class CaffeineCounters {
    public static void main(String[] args) throws InterruptedException {
        AtomicInteger evicted = new AtomicInteger();
        Cache<Integer, Integer> counts = Caffeine.newBuilder()
                .maximumSize(16)
                .executor(Runnable::run)
                .<Integer, Integer>evictionListener((key, count, cause) -> evicted.addAndGet(count))
                .build();
        Thread[] threads = new Thread[4];
        for (int t = 0; t < threads.length; t++) {
            int id = t;
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 50; i++) {
                    int key = (id * 5 + i * i) % 24;
                    counts.asMap().merge(key, 1, Integer::sum);
                    Integer count = counts.getIfPresent(key);
                    assert count == null || count > 0;
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        counts.cleanUp();
        int kept = 0;
        for (int count : counts.asMap().values()) {
            kept += count;
        }
        assert kept + evicted.get() == 4 * 50;
    }
}
