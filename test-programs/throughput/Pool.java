// expect: incomplete
// release: 8
// options: --strategy pos --walks 5
// A pool of four runs 100 tasks that each format and parse strings.
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class Pool {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        List<Future<Integer>> results = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            int n = i;
            results.add(pool.submit(() -> {
                String line = String.format("id=%d;name=%s;hex=%04x", n, "user" + n, n * 3);
                Map<String, String> fields = new HashMap<>();
                for (String part : line.split(";")) {
                    String name = part.substring(0, part.indexOf('='));
                    fields.put(name, part.substring(part.indexOf('=') + 1));
                }
                return Integer.parseInt(fields.get("id")) + Integer.parseInt(fields.get("hex"), 16);
            }));
        }
        int sum = 0;
        for (Future<Integer> result : results) {
            sum += result.get();
        }
        pool.shutdown();
        assert sum == 4 * 4950;
    }
}
