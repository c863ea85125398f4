package jdk.internal.heddle;

/** Keeps the object of a user's model that goes with each object of the class which it replaces. */
final class Companions {
    private Companions() {}

    /** Does nothing if another thread has been first. */
    static native void link(Object target, Object companion);
}
