// expect: property
// message: not both
// The threads share nothing, so only the invariant makes their order matter.
import heddle.Verify;

public class IndependentWriters {
    static boolean left;
    static boolean right;

    public static void main(String[] args) {
        Verify.invariant("not both", () -> !(left && right));
        new Thread(() -> {
            left = true;
            left = false;
        }).start();
        new Thread(() -> {
            right = true;
            right = false;
        }).start();
    }
}
