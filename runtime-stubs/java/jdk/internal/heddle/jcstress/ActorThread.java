package jdk.internal.heddle.jcstress;

/** The thread of one actor, which bears its method's name. It is a daemon, as under jcstress. */
final class ActorThread extends Thread {
    /** Whether an exception is an outcome, and so no failure. */
    private final boolean mayThrow;

    /** It is set before the start. */
    Call call;

    /** It is read after the join. */
    boolean hasThrown;

    ActorThread(String name, boolean mayThrow) {
        super(name);
        this.mayThrow = mayThrow;
        setDaemon(true);
    }

    @Override
    public void run() {
        try {
            call.make();
        } catch (Exception thrown) {
            if (!mayThrow) {
                ActorThread.<RuntimeException>rethrow(thrown);
            }
            hasThrown = true;
        }
    }

    @SuppressWarnings("unchecked")
    private static <T extends Exception> void rethrow(Exception thrown) throws T {
        throw (T) thrown;
    }
}
