// expect: property
// message: G(open -> !armed)
// The shortest way to break the formula preempts a thread, and a longer one needs no preemption.
import heddle.Verify;

public class LateAlarm {
    static volatile boolean open;
    static volatile boolean armed;
    static volatile int rounds;

    public static void main(String[] args) {
        Verify.proposition("open", () -> open);
        Verify.proposition("armed", () -> armed);
        Verify.ltl("G(open -> !armed)");
        new Thread(() -> {
            open = true;
            rounds++;
            rounds++;
        }).start();
        new Thread(() -> {
            armed = true;
            rounds++;
            rounds++;
        }).start();
    }
}
