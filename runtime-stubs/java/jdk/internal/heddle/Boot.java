package jdk.internal.heddle;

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

    private static native Object allocate(Class<?> type);

    private static native void setUnsafeConstants();

    private static native void constructSystemGroup(ThreadGroup group);

    private static native void constructThread(Thread thread, ThreadGroup group, String name);

    private static native void initPhase1();

    private static native int initPhase2(boolean printToStderr, boolean printStackTrace);

    private static native void initPhase3();
}
