// expect: exception
// release: 8
// options: --ignore-uncaught java.lang.IllegalStateException
// message: of main
// The search goes on past the worker's death, and the option does not cover the main thread.

public class FailsAfterIgnoredDeath {
    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            throw new IllegalStateException("of the worker");
        });
        worker.start();
        worker.join();
        throw new IllegalStateException("of main");
    }
}
