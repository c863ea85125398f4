package heddle;

/** What {@link Linearizability} and {@link StateMachine} have in common. */
final class Harness {
    private Harness() {}

    static <T> T required(T argument, String what) {
        if (argument == null) {
            throw Verify.misuse(what + " is null");
        }
        return argument;
    }

    /**
     * Has the search store a state here. Executions that now differ only in garbage become one, so
     * the rest of the program is not run for each of them.
     */
    static void mergeExecutions() {
        commit();
        pause();
    }

    // Heddle takes the place of the rest.

    /** Whether this is a check or a replay, and no plain run. */
    static boolean isSearched() {
        return false;
    }

    private static void commit() {}

    private static void pause() {}
}
