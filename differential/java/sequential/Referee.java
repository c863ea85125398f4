import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs the named classes one after another, as if each had a JVM of its own. The output of each goes
 * to NAME.out, and a line on standard output gives its exit status, or says that it threw.
 */
class Referee {
    public static void main(String[] names) throws Exception {
        PrintStream endings = System.out;
        for (String name : names) {
            try (PrintStream output = new PrintStream(name + ".out", "UTF-8")) {
                System.setOut(output);
                endings.println(run(name));
            }
        }
    }

    private static String run(String name) {
        CompletableFuture<String> ending = new CompletableFuture<>();
        Support.exit = status -> {
            ending.complete(Integer.toString(status & 0xff));
            // As after a real exit, no finally block may run.
            while (true) {
                LockSupport.park();
            }
        };
        Thread main = new Thread(() -> {
            try {
                Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
                ending.complete("0");
            } catch (InvocationTargetException uncaught) {
                ending.complete("threw");
            } catch (ReflectiveOperationException | LinkageError broken) {
                ending.completeExceptionally(broken);
            }
        });
        main.setDaemon(true);
        main.start();
        return ending.join();
    }
}
