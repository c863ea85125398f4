// expect: verified
import heddle.Verify;

public class UnansweredFixed {
    static volatile boolean asked;
    static volatile boolean answered;

    public static void main(String[] args) {
        Verify.proposition("asked", () -> asked);
        Verify.proposition("answered", () -> answered);
        Verify.ltl("[](asked -> <>answered)");
        new Thread(() -> {
            while (!asked) {}
            answered = true;
        }).start();
        asked = true;
    }
}
