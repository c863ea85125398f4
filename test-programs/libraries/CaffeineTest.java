// test: loadsOnce verified
// test: readThenPutLosesAnUpdate assertion
// test: expires verified
// test: boundedOnTheCommonPool verified
// test: loadsInTheBackground verified
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CaffeineTest {
    final AtomicInteger loads = new AtomicInteger();

    @Test
    void loadsOnce() throws Exception {
        Cache<String, Integer> cache = Caffeine.newBuilder().build();
        Threads.twice(() -> assertEquals(1, cache.get("key", key -> loads.incrementAndGet())));
    }

    @Test
    void readThenPutLosesAnUpdate() throws Exception {
        Cache<String, Integer> cache = Caffeine.newBuilder().maximumSize(10).build();
        cache.put("count", 0);
        Threads.twice(() -> cache.put("count", cache.getIfPresent("count") + 1));
        assertEquals(2, cache.getIfPresent("count"));
    }

    @Test
    void expires() throws Exception {
        LoadingCache<String, Integer> cache = Caffeine.newBuilder()
                .executor(Runnable::run)
                .expireAfterWrite(Duration.ofMinutes(1))
                .build(key -> loads.incrementAndGet());
        Threads.twice(() -> assertEquals(1, cache.get("key")));
        Thread.sleep(61_000);
        assertEquals(2, cache.get("key"));
    }

    @Test
    void boundedOnTheCommonPool() throws Exception {
        LoadingCache<String, Integer> cache = Caffeine.newBuilder().maximumSize(10).build(key -> loads.incrementAndGet());
        Threads.twice(() -> assertEquals(1, cache.get("key")));
    }

    @Test
    void loadsInTheBackground() throws Exception {
        AsyncLoadingCache<String, Integer> cache = Caffeine.newBuilder().buildAsync(key -> loads.incrementAndGet());
        Threads.twice(() -> assertEquals(1, cache.get("key").join()));
    }
}
