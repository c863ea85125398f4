// expect: assertion
// options: --strategy dfs
// Main runs solo, until it interrupts the sleeper.
public class SoloUntilTheInterrupt {
    static volatile int phase;

    public static void main(String[] args) throws InterruptedException {
        Thread sleeper = new Thread(() -> {
            try {
                Thread.sleep(60_000);
            } catch (InterruptedException e) {
                assert phase != 2;
            }
        });
        sleeper.start();
        Thread.sleep(5000);
        phase = 1;
        sleeper.interrupt();
        phase = 2;
        phase = 3;
    }
}
