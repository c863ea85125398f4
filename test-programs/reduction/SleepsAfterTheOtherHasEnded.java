// expect: assertion
// needs: stall
// options: --strategy dfs
// In the first order that is tried, main is alone by the time it sleeps, and nobody could stall.
public class SleepsAfterTheOtherHasEnded {
    static final class Pause {
        static int millis = 50;
    }

    static volatile boolean isDone;
    static volatile int result;

    public static void main(String[] args) throws InterruptedException {
        Thread writer = new Thread(() -> {
            isDone = true;
            result = 7;
        });
        writer.start();
        Thread.sleep(Pause.millis);
        assert !isDone || result == 7;
    }
}
