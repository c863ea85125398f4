// expect: property
// message: G(trying -> F critical)
// A test-and-set lock may always be held when one thread tries it.
import heddle.Verify;
import java.util.concurrent.atomic.AtomicBoolean;

public class SpinLock {
    static final AtomicBoolean HELD = new AtomicBoolean();
    static volatile boolean trying;
    static volatile boolean critical;

    static void lock(int me) {
        while (HELD.getAndSet(true)) {}
    }

    static void unlock(int me) {
        HELD.set(false);
    }

    static void work(int me) {
        while (true) {
            if (me == 0) {
                trying = true;
            }
            lock(me);
            if (me == 0) {
                trying = false;
                critical = true;
                critical = false;
            }
            unlock(me);
        }
    }

    public static void main(String[] args) {
        Verify.proposition("trying", () -> trying);
        Verify.proposition("critical", () -> critical);
        Verify.ltl("G(trying -> F critical)");
        new Thread(() -> work(1), "rival").start();
        work(0);
    }
}
