// expect: verified
// release: 8

import java.util.UUID;

// The floor modulus is always an index.
public class UuidShardByFloor {
    public static void main(String[] args) {
        int[] shards = new int[4];
        shards[Math.floorMod(UUID.randomUUID().hashCode(), shards.length)]++;
    }
}
