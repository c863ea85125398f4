// expect: verified
// Only a schedule that starves the worker would break the formula.
import heddle.Verify;

public class FairScheduler {
    static volatile boolean done;

    public static void main(String[] args) {
        Verify.proposition("done", () -> done);
        Verify.ltl("F G done");
        new Thread(() -> done = true).start();
        while (true) {
            boolean seen = done;
        }
    }
}
