// expect: verified
// options: --outcomes
// outcome: -1 false
// outcome: -1 true
// outcome: 1 false
// outcome: 1 true
// outcome: 2147483646 a
// outcome: 2147483647 a
import heddle.Verify;

public class EveryChoice {
    public static void main(String[] args) {
        if (Verify.anyBoolean()) {
            int value = Verify.anyInt(-1, 1);
            Verify.assume(value != 0);
            System.out.println(value + " " + Verify.anyBoolean());
        } else {
            System.out.println(Verify.anyInt(Integer.MAX_VALUE - 1, Integer.MAX_VALUE) + " " + Verify.anyOf("a"));
        }
    }
}
