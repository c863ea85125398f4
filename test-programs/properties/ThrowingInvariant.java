// expect: property
// message: NullPointerException
import heddle.Verify;

public class ThrowingInvariant {
    static String name = "first";

    public static void main(String[] args) {
        Verify.invariant("has a name", () -> !name.isEmpty());
        name = null;
        name = "second";
    }
}
