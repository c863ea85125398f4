// expect: verified
// options: --outcomes
// outcome: 1\n2
// outcome: 2\n1
// The locks inside a map, a queue and a stream keep no atomic method waiting, with or without their models.
import heddle.Atomic;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;

public class AtomicMethodMeetsInnerLock {
    static final Map<String, Integer> LATEST = new ConcurrentHashMap<>();
    static final Queue<Integer> ALL = new LinkedBlockingQueue<>();

    static void record(int number) {
        LATEST.put("number", number);
        ALL.add(number);
        System.out.println(number);
    }

    @Atomic
    static void recordAtOnce(int number) {
        record(number);
    }

    public static void main(String[] args) throws InterruptedException {
        LATEST.put("number", 0);
        Thread other = new Thread(() -> record(1));
        other.start();
        recordAtOnce(2);
        other.join();
        assert ALL.size() == 2;
    }
}
