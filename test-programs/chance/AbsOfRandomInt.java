// expect: exception
// release: 8
// needs: random

import java.util.Random;

// The lowest int has no absolute value.
public class AbsOfRandomInt {
    public static void main(String[] args) {
        int[] shards = new int[3];
        shards[Math.abs(new Random().nextInt()) % shards.length]++;
    }
}
