// expect: verified
// races: none
import heddle.Verify;

public class AtomicIncrementFixed {
    static int count;

    static void increment() {
        Verify.atomic(() -> count++);
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(AtomicIncrementFixed::increment);
        other.start();
        increment();
        other.join();
        assert count == 2 : "lost";
    }
}
