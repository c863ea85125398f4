// expect: assertion
// release: 11
// message: idle
// A watchdog takes a thread that is in neither step for idle.
public class SeenBetweenTwoCalls {
    static volatile boolean hasBegun, hasFinished;

    static void first() {
        hasBegun = true;
    }

    static void second() {
        hasFinished = true;
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            first();
            second();
        });
        worker.start();
        if (hasBegun) {
            StackTraceElement[] stack = worker.getStackTrace();
            assert hasFinished || stack[0].getMethodName().matches("first|second") : "idle";
        }
    }
}
