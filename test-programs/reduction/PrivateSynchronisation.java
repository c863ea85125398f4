// expect: verified
// options: --max-states 300 --strategy dfs --without persistent-sets,sleep-sets,symmetry
// Each thread synchronises often, on objects that the other can reach and never uses.
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

public class PrivateSynchronisation {
    static final StringBuffer[] buffers = {new StringBuffer(), new StringBuffer()};
    static final AtomicInteger[] counters = {new AtomicInteger(), new AtomicInteger()};

    static void work(int own) {
        ConcurrentHashMap<Integer, Integer> seen = new ConcurrentHashMap<>();
        for (int i = 1; i <= 200; i++) {
            buffers[own].append('x');
            seen.put(i, counters[own].incrementAndGet());
            assert seen.get(i) == buffers[own].length();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> work(1));
        other.start();
        work(0);
        other.join();
    }
}
