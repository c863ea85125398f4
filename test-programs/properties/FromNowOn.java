// expect: property
// message: F ready
// The formula holds from where it is first stated, but not from the second time.
import heddle.Verify;

public class FromNowOn {
    static boolean ready;

    public static void main(String[] args) {
        Verify.proposition("ready", () -> ready);
        Verify.ltl("F ready");
        ready = true;
        ready = false;
        Verify.ltl("F ready");
    }
}
