// expect: verified
// release: 8
// races: none
// Threads that first use large parts of the JDK after the search has begun are still few states.
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class FormattingWorkers {
    static int total;

    static synchronized void add(int amount) {
        total += amount;
        System.out.printf("%s added %d, %.1f%% of the whole%n", Thread.currentThread().getName(), amount, 33.3);
    }

    static void work(int amount) {
        String digits = IntStream.of(amount).mapToObj(n -> String.format("%03d", n)).collect(Collectors.joining());
        add(Integer.parseInt(digits.replaceAll("^0+", "")));
    }

    public static void main(String[] args) throws Exception {
        Thread first = new Thread(() -> work(1));
        Thread second = new Thread(() -> work(2));
        first.start();
        second.start();
        work(4);
        first.join();
        second.join();
        assert total == 7;
    }
}
