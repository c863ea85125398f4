package jdk.internal.heddle;

import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.function.Consumer;

/**
 * The methods that the VM itself calls, by name. This class has no initialiser, since it runs
 * every other one.
 */
final class Upcalls {
    private Upcalls() {}

    static void constructMainThread(Thread main) {
        Boot.constructMainThread(main);
    }

    /** Returns the application class loader. */
    static ClassLoader startJdk() {
        return Boot.startJdk();
    }

    static void applyLaunch() {
        Boot.applyLaunch();
    }

    static void runMain(Consumer<String[]> main, String[] arguments) {
        try {
            main.accept(arguments);
        } catch (Throwable uncaught) {
            Threads.mainFailed(uncaught);
        }
        Threads.end();
    }

    static void runThread(Thread thread) {
        try {
            thread.run();
        } catch (Throwable uncaught) {
            Threads.dispatch(uncaught);
        }
        Threads.end();
    }

    static boolean evaluate(BooleanSupplier predicate) {
        return predicate.getAsBoolean();
    }

    static int score(IntSupplier score) {
        return score.getAsInt();
    }

    static boolean allows(Predicate<Thread> policy, Thread thread) {
        return policy.test(thread);
    }

    static void preload(Class<?> type) {
        ensureInitialized(type);
        WarmUps.after(type);
    }

    /** Steps 7 to 12 of JVMS 5.5, for a class that this thread has claimed. */
    static void initialize(Class<?> type) throws Throwable {
        try {
            initializeSupertypes(type);
            runInitializer(type);
        } catch (Throwable failure) {
            // The stack may have no room for a summary, and the class must fail all the same.
            Throwable cause = failure;
            try {
                cause = new ExceptionInInitializerError(summarize(failure));
            } finally {
                endInitialization(type, cause);
            }
            throw failure instanceof Error ? failure : new ExceptionInInitializerError(failure);
        }
        endInitialization(type, null);
    }

    static void throwFailedClass(Class<?> type, Throwable cause) {
        throw missing("Could not initialize class " + type.getName(), cause);
    }

    static void loadClass(ClassLoader loader, String internalName) {
        String name = internalName.replace('/', '.');
        Class<?> loaded;
        try {
            loaded = loader.loadClass(name);
        } catch (ClassNotFoundException cause) {
            throw missing(internalName, cause);
        }
        if (loaded == null || !loaded.getName().equals(name)) {
            throw new NoClassDefFoundError(internalName);
        }
        recordLoadedClass(loader, loaded);
    }

    static void throwMissingClass(ClassLoader loader, String internalName) {
        throw missing(internalName, new ClassNotFoundException(internalName.replace('/', '.')));
    }

    /** Runs none of the program's code, such as its own {@code getMessage}. */
    private static String summarize(Throwable failure) {
        String message = detailMessage(failure);
        return "Exception " + failure.getClass().getName()
                + (message == null ? "" : ": " + message)
                + " [in thread \"" + Thread.currentThread().getName() + "\"]";
    }

    private static NoClassDefFoundError missing(String message, Throwable cause) {
        NoClassDefFoundError error = new NoClassDefFoundError(message);
        error.initCause(cause);
        return error;
    }

    static native void ensureInitialized(Class<?> type);

    private static native void initializeSupertypes(Class<?> type);

    private static native void runInitializer(Class<?> type);

    private static native void endInitialization(Class<?> type, Throwable failure);

    private static native String detailMessage(Throwable throwable);

    static native void recordLoadedClass(ClassLoader loader, Class<?> type);
}
