// expect: verified
// release: 17
// options: --outcomes
// outcome: 0:0
// outcome: 0:1
// outcome: 1:0
// outcome: 1:1
// outcome: 2:0
// outcome: 2:1
// outcome: 3:0
// outcome: 3:1
// outcome: 4:0
// outcome: 4:1
// outcome: 5:0
// outcome: 5:1
// outcome: 6:0
// outcome: 6:1
// outcome: 7:0
// outcome: 7:1

import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;

// Each kind of unseeded generator gives both of its values.
public class EveryGenerator {
    static long draw(int kind) {
        return switch (kind) {
            case 0 -> new Random().nextInt(2);
            case 1 -> new Random(System.nanoTime()).nextLong(2);
            case 2 -> new Random() {}.nextBoolean() ? 1 : 0;
            case 3 -> new Random().ints(1, 0, 2).sum();
            case 4 -> ThreadLocalRandom.current().longs(1, 0, 2).sum();
            case 5 -> new SplittableRandom().split().nextInt(0, 2);
            case 6 -> new SplittableRandom().ints(1, 0, 2).sum();
            default -> RandomGenerator.getDefault().nextInt(2);
        };
    }

    public static void main(String[] args) {
        int kind = ThreadLocalRandom.current().nextInt(8);
        System.out.println(kind + ":" + draw(kind));
    }
}
