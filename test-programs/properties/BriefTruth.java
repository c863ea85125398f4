// expect: verified
// The proposition is true only between two plain writes of a thread that is alone.
import heddle.Verify;

public class BriefTruth {
    static int phase;

    public static void main(String[] args) {
        Verify.proposition("busy", () -> phase == 1);
        Verify.ltl("G F busy");
        while (true) {
            phase = 1;
            phase = 2;
            phase = 0;
        }
    }
}
