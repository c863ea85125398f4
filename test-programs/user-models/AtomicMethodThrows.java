// expect: assertion
// A throwable ends the step, so the threads race again afterwards.
import heddle.Atomic;

public class AtomicMethodThrows {
    static volatile int count;

    @Atomic
    static long refuse(long value, double share) {
        throw new IllegalStateException();
    }

    static void add() {
        try {
            refuse(1, 0.5);
        } catch (IllegalStateException expected) {
            count++;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(AtomicMethodThrows::add);
        other.start();
        add();
        other.join();
        assert count == 2;
    }
}
