// expect: verified
// release: 9
// A table that never has to grow keeps its order.

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class PutAllIntoLargeTable {
    public static void main(String[] args) throws Exception {
        Map<Integer, String> map = new ConcurrentHashMap<>(16);
        map.put(4, "d");
        map.put(1, "a");
        Thread other = new Thread(() -> map.put(2, "b"));
        other.start();
        map.putAll(Map.of(3, "c"));
        int first = map.keySet().iterator().next();
        other.join();
        assert first == 1 : first;
    }
}
