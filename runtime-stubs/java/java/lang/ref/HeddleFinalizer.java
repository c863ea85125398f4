package java.lang.ref;

import jdk.internal.access.SharedSecrets;

/** Finalizes what one collection has found. Each such thread waits for the one before it. */
final class HeddleFinalizer extends Thread {
    private static volatile Thread latest;

    private Thread previous = latest;
    private final Object[] objects;

    private HeddleFinalizer(Object[] objects) {
        super(null, null, "Finalizer", 0, false);
        this.objects = objects;
    }

    static void finalizeLater(Object[] objects) {
        Thread finalizer = new HeddleFinalizer(objects);
        finalizer.setDaemon(true);
        finalizer.start();
        latest = finalizer;
    }

    /** Stands in for {@code Runtime.runFinalization}. */
    static void awaitAll() {
        if (!(Thread.currentThread() instanceof HeddleFinalizer)) {
            await(latest);
        }
    }

    @Override
    public void run() {
        await(previous);
        previous = null;
        for (int i = 0; i < objects.length; i++) {
            try {
                SharedSecrets.getJavaLangAccess().invokeFinalize(objects[i]);
            } catch (Throwable ignored) {
                // What a finalizer throws only ends it.
            }
            objects[i] = null;
        }
    }

    private static void await(Thread finalizer) {
        try {
            if (finalizer != null) {
                finalizer.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
