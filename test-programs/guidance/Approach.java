// expect: exception
// release: 8
// message: overflow

import java.util.concurrent.atomic.AtomicLong;

// One thread raises a level toward a limit, which another checks through a getter, later.
public class Approach {
    static final AtomicLong level = new AtomicLong();
    static volatile int stage;

    static long level() {
        return level.get();
    }

    static void inspect() {
        stage = 1;
        stage = 2;
        if (level() >= 5) {
            throw new IllegalStateException("overflow");
        }
        stage = 3;
    }

    public static void main(String[] args) {
        new Thread(Approach::inspect).start();
        for (int step = 0; step < 6; step++) {
            level.incrementAndGet();
        }
    }
}
