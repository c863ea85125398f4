// expect: verified
// release: 8

import java.util.HashSet;
import java.util.Set;

// A later thread does not repeat the hashes of one that has ended.
public class HashesOfManyThreads {
    public static void main(String[] args) throws Exception {
        Set<Integer> hashes = new HashSet<>();
        for (int i = 0; i < 30; i++) {
            Thread thread = new Thread(() -> hashes.add(new Object().hashCode()));
            thread.start();
            thread.join();
        }
        assert hashes.size() > 28 : hashes.size();
    }
}
