// expect: verified
// release: 8

import java.util.HashSet;
import java.util.Set;

// A loop that puts new objects in a table for ever has finitely many states.
public class HashesForEver {
    static volatile Set<Object> latest;

    public static void main(String[] args) throws Exception {
        Thread filler = new Thread(() -> {
            while (true) {
                Set<Object> set = new HashSet<>();
                set.add(new Object());
                latest = set;
            }
        });
        filler.start();
        filler.join();
    }
}
