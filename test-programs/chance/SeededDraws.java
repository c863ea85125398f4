// expect: verified
// release: 8

import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

// A generator that the program has seeded, or whose algorithm is its own, makes no choices.
public class SeededDraws {
    static class Zeros extends Random {
        @Override
        protected int next(int bits) {
            return 0;
        }
    }

    public static void main(String[] args) {
        Random reseeded = new Random();
        reseeded.setSeed(7);
        assert reseeded.nextInt(10) == new Random(7).nextInt(10);
        assert new SplittableRandom(7).nextLong() == new SplittableRandom(7).nextLong();
        assert new Random(args.length == 0 ? 7 : System.nanoTime()).nextInt() == new Random(7).nextInt();
        assert new Zeros().nextInt(10) == 0;
        assert ThreadLocalRandom.current().nextInt(3) < 3;
    }
}
