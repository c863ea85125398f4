// expect: verified
// options: --outcomes
// outcome: -300
// outcome: 0
// outcome: 300
// outcome: 600
// outcome: 700
// The range takes more than one choice, and its last part is short.
import heddle.Verify;

public class WideRange {
    public static void main(String[] args) {
        int value = Verify.anyInt(-300, 700);
        Verify.assume(value % 300 == 0 || value >= 700);
        System.out.println(value);
    }
}
