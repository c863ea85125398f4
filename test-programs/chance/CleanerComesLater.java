// expect: assertion
// release: 9
// needs: none

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicInteger;

// System.gc does not wait for the action.
public class CleanerComesLater {
    public static void main(String[] args) {
        AtomicInteger cleaned = new AtomicInteger();
        Cleaner.create().register(new Object(), cleaned::incrementAndGet);
        System.gc();
        assert cleaned.get() == 1;
    }
}
