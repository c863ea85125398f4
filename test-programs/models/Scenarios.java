// expect: verified
// Runs one scenario, and prints what it returns. The argument is its class, its method, and `fair` if its locks are
// to be, with spaces between.

import java.util.Arrays;
import java.util.concurrent.Callable;

public class Scenarios {
    static boolean fair;

    interface Action {
        void run() throws Exception;
    }

    /** A thread with a result. It uses no class that has a model. */
    static final class Party extends Thread {
        private final Callable<?> body;
        private Object result;

        Party(Callable<?> body) {
            this.body = body;
        }

        @Override
        public void run() {
            result = attempt(body);
        }

        Object result() throws InterruptedException {
            join();
            return result;
        }
    }

    static Party call(Callable<?> body) {
        Party party = new Party(body);
        party.start();
        return party;
    }

    static Party run(Action body) {
        return call(() -> {
            body.run();
            return "done";
        });
    }

    /** The result, or the class of the exception. */
    static Object attempt(Callable<?> body) {
        try {
            return body.call();
        } catch (Exception e) {
            return e.getClass();
        }
    }

    static Object flagged(Object result) {
        return Thread.interrupted() ? all(result, "flagged") : result;
    }

    static Object all(Object... results) {
        return Arrays.asList(results);
    }

    public static void main(String[] args) throws Exception {
        String[] words = args[0].split(" ");
        fair = words.length > 2;
        System.out.println(Class.forName(words[0]).getDeclaredMethod(words[1]).invoke(null));
    }
}
