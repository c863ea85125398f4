// expect: verified
// options: --outcomes
// outcome: false
// outcome: true

/** If the daemon starts the worker before main ends, the program waits for the worker. */
public class DaemonStartsWorker {
    static volatile boolean hasWorked;
    static volatile int delay;

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(hasWorked)));
        Thread worker = new Thread(() -> {
            try {
                Thread.sleep(2000);
                hasWorked = true;
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        Thread daemon = new Thread(() -> {
            delay = 1;
            worker.start();
        });
        daemon.setDaemon(true);
        daemon.start();
    }
}
