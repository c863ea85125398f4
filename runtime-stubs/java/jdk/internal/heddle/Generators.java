package jdk.internal.heddle;

import java.util.SplittableRandom;

/** Makes generators of random numbers for natives. */
final class Generators {
    private Generators() {}

    /** What is split off an unseeded generator is as good as a new one. */
    static SplittableRandom newSplittable() {
        return new SplittableRandom();
    }
}
