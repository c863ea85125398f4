// expect: verified
// release: 8
// covered: plain

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

// The JDK's own draws, weak references and unused common pool give no occasion for a round.
public class NoOccasion {
    public static void main(String[] args) {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        ThreadLocal<Integer> local = ThreadLocal.withInitial(() -> 1);
        ConcurrentSkipListSet<Integer> numbers = new ConcurrentSkipListSet<>();
        assert CompletableFuture.supplyAsync(() -> numbers.add(local.get()), pool).join();
        pool.shutdown();
    }
}
