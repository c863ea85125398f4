// expect: verified
// These queries fill caches, help other operations or take free locks. None of that is a write.
import heddle.Verify;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

public class LibraryQueries {
    static final Map<String, Integer> SIZES = new HashMap<>();
    static final Queue<String> QUEUE = new ConcurrentLinkedQueue<>();
    static final Map<String, Integer> COUNTS = new ConcurrentHashMap<>();
    static final List<String> NAMES = new Vector<>();
    static final AtomicInteger ADDED = new AtomicInteger();

    static class Limits {
        static int most = 2;
    }

    static void add(String name) {
        QUEUE.add(name);
        COUNTS.merge(name, 1, Integer::sum);
        if (ADDED.incrementAndGet() == Limits.most) {
            QUEUE.poll();
        }
    }

    public static void main(String[] args) {
        String key = new String("key");
        SIZES.put("key", 1);
        Verify.invariant("sizes", () -> SIZES.values().stream().allMatch(it -> it > 0) && SIZES.containsKey(key));
        Verify.invariant("bounded", () -> QUEUE.size() <= Limits.most && ADDED.get() <= COUNTS.size());
        Verify.invariant("no names", () -> NAMES.isEmpty());
        new Thread(() -> add("a")).start();
        add("b");
    }
}
