// expect: verified
// options: --outcomes
// release: 9
// outcome: 2000
// Each order of the turns at the lock repeats every thread's sorting, parsing and hashing.
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

public class RepeatedWork {
    static final List<Integer> order = new ArrayList<>();
    static int total;

    static int work(int seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 250; i++) text.append(random.nextInt(100)).append(' ');
        List<String> words = new ArrayList<>(List.of(text.toString().split(" ")));
        words.sort((one, other) -> Integer.parseInt(one) - Integer.parseInt(other));
        Map<String, Integer> counts = new HashMap<>();
        for (String word : words) counts.merge("#" + word, 1, Integer::sum);
        int sum = 0;
        for (int count : counts.values()) sum += count;
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[2];
        for (int t = 0; t < threads.length; t++) {
            int id = t;
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 4; i++) {
                    int counted = work(10 * id + i);
                    synchronized (order) {
                        order.add(id);
                        total += counted;
                    }
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(total);
    }
}
