// expect: verified
// Peterson's lock starves no thread.
import heddle.Verify;
import java.util.concurrent.atomic.AtomicIntegerArray;

public class Peterson {
    static final AtomicIntegerArray WANTS = new AtomicIntegerArray(2);
    static volatile int victim;
    static volatile boolean trying;
    static volatile boolean critical;

    static void lock(int me) {
        WANTS.set(me, 1);
        victim = me;
        while (WANTS.get(1 - me) == 1 && victim == me) {}
    }

    static void unlock(int me) {
        WANTS.set(me, 0);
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
