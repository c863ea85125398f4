// expect: property
// message: [](asked -> <>answered)
// The execution ends, and so repeats a state with no answer.
import heddle.Verify;

public class Unanswered {
    static volatile boolean asked;
    static volatile boolean answered;

    public static void main(String[] args) {
        Verify.proposition("asked", () -> asked);
        Verify.proposition("answered", () -> answered);
        Verify.ltl("[](asked -> <>answered)");
        new Thread(() -> {
            answered = asked;
        }).start();
        asked = true;
    }
}
