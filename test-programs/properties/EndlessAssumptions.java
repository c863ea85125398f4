// expect: verified
// No execution ends but those that are dropped, and yet some are left.
import heddle.Verify;

public class EndlessAssumptions {
    public static void main(String[] args) {
        while (true) {
            Verify.assume(Verify.anyBoolean());
        }
    }
}
