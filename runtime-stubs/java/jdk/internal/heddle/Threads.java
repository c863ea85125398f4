package jdk.internal.heddle;

/** What HotSpot does when a thread ends. */
final class Threads {
    private static final int MAX_CAUSES = 8;

    private static int exitStatus;

    private Threads() {}

    static void mainFailed(Throwable uncaught) {
        dispatch(uncaught);
        exitStatus = 1;
    }

    static void dispatch(Throwable uncaught) {
        try {
            dispatchUncaughtException(Thread.currentThread(), uncaught);
        } catch (Throwable ignored) {
            // The VM ignores what a handler throws.
        }
    }

    static void end() {
        try {
            exit(Thread.currentThread());
        } catch (Throwable ignored) {
            // The thread ends all the same.
        }
        if (die()) {
            runShutdownHooks();
            halt(exitStatus);
        }
    }

    /** Stands in for the printing of a throwable that no handler of the program's has taken. */
    static void fail(Throwable uncaught) {
        Throwable[] chain = new Throwable[MAX_CAUSES];
        String[] descriptions = new String[MAX_CAUSES];
        for (int i = 0; i < MAX_CAUSES && uncaught != null; i++) {
            chain[i] = uncaught;
            try {
                String message = uncaught.getLocalizedMessage();
                descriptions[i] = uncaught.getClass().getName() + (message == null ? "" : ": " + message);
                uncaught = uncaught.getCause();
            } catch (Throwable broken) {
                descriptions[i] = chain[i].getClass().getName();
                break;
            }
        }
        report(chain, descriptions);
    }

    /** For a throwable that no handler excuses. The thread goes on only if another test is to blame. */
    static void failAndHandle(Thread thread, Throwable uncaught) {
        fail(uncaught);
        handle(thread, uncaught);
    }

    static void handleAndFail(Thread thread, Throwable uncaught) {
        try {
            handle(thread, uncaught);
        } finally {
            fail(uncaught);
        }
    }

    /** Calls {@link #handle}, or one of the two methods above. */
    private static native void dispatchUncaughtException(Thread thread, Throwable uncaught);

    private static native void handle(Thread thread, Throwable uncaught);

    private static native void exit(Thread thread);

    /** Returns whether no other thread keeps the program alive. */
    private static native boolean die();

    private static native void runShutdownHooks();

    private static native void halt(int status);

    private static native void report(Throwable[] chain, String[] descriptions);
}
