// expect: verified
// release: 8
// races: none
// options: --max-states 20000
// A pool that has terminated has counted its tasks. Asking it then, or asking a map for its final size, costs no model.

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.LongAdder;

public class CompletedCountAtTheEnd {
    public static void main(String[] args) throws Exception {
        ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(2);
        ConcurrentMap<Integer, LongAdder> counts = new ConcurrentHashMap<>();
        for (int i = 0; i < 4; i++) {
            int key = i % 2;
            pool.submit(() -> counts.computeIfAbsent(key, k -> new LongAdder()).add(5));
        }
        pool.shutdown();
        assert pool.awaitTermination(5, SECONDS);
        assert pool.getCompletedTaskCount() == 4;
        assert counts.size() == 2 && counts.get(0).sum() == 10;
    }
}
