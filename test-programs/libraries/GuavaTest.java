// test: cacheLoadsOnce verified
// test: lookThenPutLoadsTwice assertion
// test: futuresCombine verified
// test: assertionInUnreadFuture assertion
// test: assertionInUnreadTransform assertion
// test: failureThatIsRead verified
// test: failureThatIsCaught verified
// test: stripesInOppositeOrders deadlock
// test: eventBusCallsOneAtATime verified
// test: rateLimiterSpacesCalls verified
// test: memoizesAndCounts verified
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.eventbus.EventBus;
import com.google.common.eventbus.Subscribe;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.ListeningExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.SettableFuture;
import com.google.common.util.concurrent.Striped;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class GuavaTest {
    final AtomicInteger loads = new AtomicInteger();

    @Test
    void cacheLoadsOnce() throws Exception {
        LoadingCache<String, Integer> cache = CacheBuilder.newBuilder()
                .maximumSize(10)
                .expireAfterWrite(1, TimeUnit.MINUTES)
                .build(CacheLoader.from(loads::incrementAndGet));
        Threads.twice(() -> assertEquals(1, cache.get("key")));
        Thread.sleep(61_000);
        assertEquals(2, cache.get("key"));
    }

    @Test
    void lookThenPutLoadsTwice() throws Exception {
        Cache<String, Integer> cache = CacheBuilder.newBuilder().build();
        Threads.twice(() -> {
            if (cache.getIfPresent("key") == null) {
                cache.put("key", loads.incrementAndGet());
            }
        });
        assertEquals(1, loads.get());
    }

    @Test
    void futuresCombine() throws Exception {
        ListeningExecutorService pool = MoreExecutors.listeningDecorator(Executors.newSingleThreadExecutor());
        SettableFuture<Integer> given = SettableFuture.create();
        ListenableFuture<Integer> doubled = Futures.transform(pool.submit(() -> 1), it -> 2 * it, MoreExecutors.directExecutor());
        ListenableFuture<List<Integer>> both = Futures.allAsList(doubled, given);
        given.set(3);
        assertEquals(List.of(2, 3), both.get(5, TimeUnit.SECONDS));
        assertTrue(MoreExecutors.shutdownAndAwaitTermination(pool, 5, TimeUnit.SECONDS));
    }

    @Test
    void assertionInUnreadFuture() throws Exception {
        ListeningExecutorService pool = MoreExecutors.listeningDecorator(Executors.newSingleThreadExecutor());
        pool.submit(() -> assertEquals(1, loads.get()));
        loads.incrementAndGet();
        assertTrue(MoreExecutors.shutdownAndAwaitTermination(pool, 5, TimeUnit.SECONDS));
    }

    @Test
    void assertionInUnreadTransform() {
        ListenableFuture<Integer> failed = MoreExecutors.newDirectExecutorService().submit(() -> fail("lost"));
        Futures.transform(failed, it -> 2 * it, MoreExecutors.directExecutor());
    }

    @Test
    void failureThatIsRead() throws Exception {
        ListeningExecutorService pool = MoreExecutors.listeningDecorator(Executors.newSingleThreadExecutor());
        ListenableFuture<Integer> failed = pool.submit(() -> fail("expected"));
        assertThrows(ExecutionException.class, failed::get);
        assertTrue(MoreExecutors.shutdownAndAwaitTermination(pool, 5, TimeUnit.SECONDS));
    }

    @Test
    void failureThatIsCaught() {
        ListenableFuture<Integer> failed = MoreExecutors.newDirectExecutorService().submit(() -> fail("expected"));
        Futures.catching(failed, AssertionError.class, it -> 0, MoreExecutors.directExecutor());
    }

    @Test
    void stripesInOppositeOrders() throws Exception {
        Striped<Lock> stripes = Striped.lazyWeakLock(4);
        Threads.together(() -> lockBoth(stripes.getAt(0), stripes.getAt(1)), () -> lockBoth(stripes.getAt(1), stripes.getAt(0)));
    }

    static void lockBoth(Lock outer, Lock inner) {
        outer.lock();
        inner.lock();
        inner.unlock();
        outer.unlock();
    }

    static class Counter {
        int events;

        @Subscribe
        void count(String event) {
            events++;
        }
    }

    @Test
    void eventBusCallsOneAtATime() throws Exception {
        EventBus bus = new EventBus();
        Counter counter = new Counter();
        bus.register(counter);
        Threads.twice(() -> bus.post("event"));
        assertEquals(2, counter.events);
    }

    @Test
    void rateLimiterSpacesCalls() throws Exception {
        long start = System.nanoTime();
        RateLimiter limiter = RateLimiter.create(2);
        Threads.twice(limiter::acquire);
        assertTrue(System.nanoTime() - start >= 500_000_000);
    }

    @Test
    void memoizesAndCounts() throws Exception {
        Supplier<Integer> once = Suppliers.memoize(loads::incrementAndGet);
        Multiset<Integer> seen = ConcurrentHashMultiset.create();
        Threads.twice(() -> seen.add(once.get()));
        assertEquals(2, seen.count(1));
    }
}
