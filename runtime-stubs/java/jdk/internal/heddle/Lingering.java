package jdk.internal.heddle;

/**
 * The ends of the atomic regions that other threads can see a part of. Each runs its real code, and
 * lingers. Traces store the names of these methods.
 */
final class Lingering {
    private Lingering() {}

    static void countInHashMap(Object map, long amount, int check) {
        addToHashMap(map, amount, check);
        leaveStep(map);
    }

    static void countInSkipList(Object map, long amount) {
        addToSkipList(map, amount);
        leaveStep(map);
    }

    static void execute(Object pool, Runnable task) {
        handToPool(pool, task);
        leaveStep(pool);
    }

    static void outsideStep(Object subject) {
        linger(subject);
    }

    private static native void addToHashMap(Object map, long amount, int check);

    private static native void addToSkipList(Object map, long amount);

    private static native void handToPool(Object pool, Runnable task);

    /** Calls {@link #outsideStep}. */
    private static native void leaveStep(Object subject);

    private static native void linger(Object subject);
}
