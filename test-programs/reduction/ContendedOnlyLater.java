// expect: assertion
// options: --strategy dfs
// One place in the code reads first a variable that nobody else uses, and then one that they do.
import java.util.concurrent.atomic.AtomicInteger;

public class ContendedOnlyLater {
    static final AtomicInteger own = new AtomicInteger(), shared = new AtomicInteger();

    static void bump(AtomicInteger counter) {
        counter.set(counter.get() + 1);
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> bump(shared));
        other.start();
        for (AtomicInteger counter : new AtomicInteger[] {own, own, own, shared}) bump(counter);
        other.join();
        assert shared.get() == 2;
    }
}
