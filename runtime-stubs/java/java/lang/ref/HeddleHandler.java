package java.lang.ref;

/** Does the work of the JDK's reference handler and of its cleaners' threads. */
final class HeddleHandler {
    private HeddleHandler() {}

    /** Either array may be null. */
    static void afterCollection(Object[] references, Object[] unfinalized) {
        if (references != null) {
            enqueue(references);
        }
        if (unfinalized != null) {
            HeddleFinalizer.finalizeLater(unfinalized);
        }
    }

    /** The references have been cleared. */
    @SuppressWarnings({"rawtypes", "unchecked"})
    static void enqueue(Object[] references) {
        boolean hasActions = false;
        for (Object each : references) {
            Reference reference = (Reference) each;
            reference.queue.enqueue(reference);
            hasActions |= reference instanceof Cleaner.Cleanable;
        }
        while (hasActions) {
            hasActions = scheduleNextCleaner();
        }
    }

    /** The cleaner holds the references that are yet to be cleared. */
    static void clean(Object cleaner, ReferenceQueue<?> queue) {
        while (true) {
            try {
                ((Cleaner.Cleanable) queue.remove()).clean();
            } catch (Throwable ignored) {
                // A cleaner ignores what its actions throw, and interrupts.
            }
            Reference.reachabilityFence(cleaner);
        }
    }

    private static native boolean scheduleNextCleaner();
}
