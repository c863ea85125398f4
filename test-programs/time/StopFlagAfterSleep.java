// expect: verified
// release: 8
// A worker that ticks in short sleeps until main stops it has finitely many states.
public class StopFlagAfterSleep {
    static volatile boolean running = true;
    static volatile int ticks;

    public static void main(String[] args) throws Exception {
        Thread ticker = new Thread(() -> {
            try {
                while (running) {
                    ticks++;
                    Thread.sleep(10);
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
        ticker.start();
        Thread.sleep(200);
        running = false;
        ticker.join();
    }
}
