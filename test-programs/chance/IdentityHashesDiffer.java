// expect: verified
// release: 8

import java.util.HashSet;
import java.util.Set;

// The identity hashes of a few hundred objects differ, even if a table has asked for them first.
public class IdentityHashesDiffer {
    public static void main(String[] args) throws Exception {
        Set<Object> objects = new HashSet<>();
        Thread filler = new Thread(() -> {
            for (int i = 0; i < 300; i++) {
                objects.add(new Object());
            }
        });
        filler.start();
        filler.join();
        assert objects.stream().map(Object::toString).distinct().count() > 290;
    }
}
