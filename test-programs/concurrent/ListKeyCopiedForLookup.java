// expect: verified
// release: 8
// races: none
// The map hashes a copy of the list, which nobody changes.

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class ListKeyCopiedForLookup {
    public static void main(String[] args) throws Exception {
        Map<List<String>, Integer> routes = new ConcurrentHashMap<>();
        List<String> path = new ArrayList<>(Arrays.asList("a", "b"));
        List<String> key = new ArrayList<>(path);
        Thread lookup = new Thread(() -> routes.get(key));
        lookup.start();
        path.add("c");
        lookup.join();
    }
}
