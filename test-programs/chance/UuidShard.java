// expect: exception
// release: 8

import java.util.UUID;

// A UUID's hash is negative half of the time, so the remainder is no index.
public class UuidShard {
    public static void main(String[] args) {
        int[] shards = new int[4];
        shards[UUID.randomUUID().hashCode() % shards.length]++;
    }
}
