// expect: property
// message: F done
// The last thread shares nothing with the others, but a fair cycle needs every move of each state.
import heddle.Verify;

public class BystanderOnCycle {
    static volatile boolean done;
    static volatile int contended, own;

    public static void main(String[] args) {
        Verify.proposition("done", () -> done);
        Verify.ltl("F done");
        new Thread(() -> {
            while (true) contended = 1 - contended;
        }).start();
        new Thread(() -> {
            while (true) contended = 0;
        }).start();
        new Thread(() -> {
            while (true) own = 1 - own;
        }).start();
    }
}
