// expect: verified
// covered: plain reordering
// release: 9

import java.util.concurrent.atomic.AtomicInteger;

// Trying again is enough.
public class WeakUpdateInALoop {
    static final AtomicInteger count = new AtomicInteger();

    static void add() {
        for (int old = count.get(); !count.weakCompareAndSetPlain(old, old + 1); old = count.get()) {}
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(WeakUpdateInALoop::add);
        other.start();
        add();
        other.join();
        assert count.get() == 2;
    }
}
