// expect: assertion
import java.util.Map;
import java.util.concurrent.*;

public class Pool {
    static final Map<String, Integer> visits = new ConcurrentHashMap<>();

    static void visit() {
        visits.put("home", visits.get("home") + 1);
    }

    public static void main(String[] args) throws Exception {
        visits.put("home", 0);
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Future<?> first = pool.submit(Pool::visit), second = pool.submit(Pool::visit);
        first.get();
        second.get();
        pool.shutdown();
        assert visits.get("home") == 2 : "a visit is lost";
    }
}
