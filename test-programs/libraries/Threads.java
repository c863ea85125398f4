import java.util.concurrent.FutureTask;

/** What the cases in this folder share. */
final class Threads {
    interface Action {
        void run() throws Exception;
    }

    private Threads() {}

    /** Runs one action on a new thread and the other on this one, and waits for both. */
    static void together(Action first, Action second) throws Exception {
        FutureTask<Object> task = new FutureTask<>(() -> {
            first.run();
            return null;
        });
        Thread thread = new Thread(task);
        thread.start();
        second.run();
        thread.join();
        task.get();
    }

    static void twice(Action action) throws Exception {
        together(action, action);
    }
}
