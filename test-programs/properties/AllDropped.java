// expect: incomplete
// message: Verify.assume
// The spinning thread makes a cycle, but only an unfair one.
import heddle.Verify;

public class AllDropped {
    static volatile boolean isDone;

    public static void main(String[] args) {
        new Thread(() -> {
            while (!isDone) {}
        }).start();
        Verify.assume(Verify.anyInt(0, 3) > 3);
        isDone = true;
    }
}
