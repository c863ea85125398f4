// expect: incomplete
// release: 8
// jars: com.google.guava:guava:33.8.0-jre
// options: --strategy pos --walks 5
// Four threads do 100 operations each on a loading cache of Guava that is too small for the keys.
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.concurrent.atomic.AtomicInteger;

public class GuavaLoading {
    public static void main(String[] args) throws InterruptedException {
        AtomicInteger loads = new AtomicInteger();
        LoadingCache<Integer, String> cache = CacheBuilder.newBuilder()
                .maximumSize(16)
                .recordStats()
                .build(CacheLoader.from(key -> {
                    loads.incrementAndGet();
                    return "value-" + key;
                }));
        Thread[] threads = new Thread[4];
        for (int t = 0; t < threads.length; t++) {
            int id = t;
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 100; i++) {
                    int key = (id * 5 + i * i) % 24;
                    if (i % 10 == 9) {
                        cache.invalidate(key);
                    } else {
                        String value = cache.getUnchecked(key);
                        assert value.equals("value-" + key);
                    }
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assert cache.size() <= 16;
        assert cache.stats().loadCount() == loads.get();
    }
}
