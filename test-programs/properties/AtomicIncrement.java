// expect: assertion
// message: lost
// The read and the write are each atomic, but not together.
import heddle.Verify;

public class AtomicIncrement {
    static int count;

    static void increment() {
        int[] seen = new int[1];
        Verify.atomic(() -> seen[0] = count);
        Verify.atomic(() -> count = seen[0] + 1);
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(AtomicIncrement::increment);
        other.start();
        increment();
        other.join();
        assert count == 2 : "lost";
    }
}
