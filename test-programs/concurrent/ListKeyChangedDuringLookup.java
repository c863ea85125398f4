// expect: exception
// release: 8
// message: ConcurrentModificationException
// Another thread can change a key while the map computes its hash.

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class ListKeyChangedDuringLookup {
    public static void main(String[] args) throws Exception {
        Map<List<String>, Integer> routes = new ConcurrentHashMap<>();
        List<String> path = new ArrayList<>(Arrays.asList("a", "b"));
        List<String> key = path;
        Thread lookup = new Thread(() -> routes.get(key));
        lookup.start();
        path.add("c");
        lookup.join();
    }
}
