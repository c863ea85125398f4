// expect: assertion
// message: seen
// The write is real, though its thread goes on to drop the execution.
import heddle.Verify;

public class FailureBeforeDrop {
    static volatile boolean flag;

    public static void main(String[] args) {
        new Thread(() -> {
            assert !flag : "seen";
        }).start();
        flag = true;
        Verify.assume(false);
    }
}
