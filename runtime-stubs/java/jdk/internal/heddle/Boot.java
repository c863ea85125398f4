package jdk.internal.heddle;

import java.util.Map;
import jdk.internal.loader.URLClassPath;

/** Starts the JDK, in HotSpot's order. */
final class Boot {
    private Boot() {}

    static void constructMainThread(Thread main) {
        Upcalls.ensureInitialized(String.class);
        Upcalls.ensureInitialized(System.class);
        Upcalls.ensureInitialized(Class.class);
        setUnsafeConstants();
        ThreadGroup system = (ThreadGroup) allocate(ThreadGroup.class);
        constructSystemGroup(system);
        ThreadGroup group = new ThreadGroup(system, "main");
        Upcalls.ensureInitialized(Thread.class);
        constructThread(main, group, "main");
    }

    static ClassLoader startJdk() {
        Upcalls.ensureInitialized(Module.class);
        // Its initialiser gives the rest of the JDK access to reflection's internals.
        Upcalls.ensureInitialized(java.lang.reflect.Method.class);
        // The first phase starts the threads that serve references.
        Upcalls.ensureInitialized(java.lang.ref.Reference.class);
        initPhase1();
        if (initPhase2(true, true) != 0) {
            throw new InternalError("the module system did not start");
        }
        initPhase3();
        return ClassLoader.getSystemClassLoader();
    }

    /** Tells a JDK that was started for any program about this one. */
    static void applyLaunch() {
        fillInDirectory(System.getProperty("user.dir"));
        String[] properties = deferredProperties();
        for (int i = 0; i < properties.length; i += 2) {
            savedProperties().put(properties[i], properties[i + 1]);
            System.getProperties().put(properties[i], properties[i + 1]);
        }
        URLClassPath classPath = (URLClassPath) allocate(URLClassPath.class);
        constructClassPath(classPath, System.getProperty("java.class.path"), false);
        setClassPath(ClassLoader.getSystemClassLoader(), classPath);
    }

    private static native Object allocate(Class<?> type);

    private static native void setUnsafeConstants();

    private static native void constructSystemGroup(ThreadGroup group);

    private static native void constructThread(Thread thread, ThreadGroup group, String name);

    private static native void initPhase1();

    private static native int initPhase2(boolean printToStderr, boolean printStackTrace);

    private static native void initPhase3();

    private static native void fillInDirectory(String empty);

    private static native String[] deferredProperties();

    private static native Map<String, String> savedProperties();

    private static native void constructClassPath(URLClassPath path, String text, boolean skipEmpty);

    private static native void setClassPath(ClassLoader loader, URLClassPath path);
}
