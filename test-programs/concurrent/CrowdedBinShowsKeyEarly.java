// expect: assertion
// release: 8
// A bin with many keys is a list and a tree, so a traversal can meet a new key that a lookup does not find yet.

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

public class CrowdedBinShowsKeyEarly {
    public static void main(String[] args) {
        Set<Integer> keys = ConcurrentHashMap.newKeySet(32);
        for (int i = 0; i < 10; i++) {
            keys.add(i << 8);
        }
        new Thread(() -> keys.add(10 << 8)).start();
        for (Integer key : keys) {
            assert keys.contains(key) : key;
        }
    }
}
