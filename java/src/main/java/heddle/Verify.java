package heddle;

/**
 * Lets a program tell Heddle's {@code user} strategy which executions to try first.
 *
 * <p>The hints only order the search. They remove no schedule, and they do nothing under any other
 * strategy or on an ordinary JVM. Their arguments are evaluated like any others, so a shared field
 * that an argument reads is a shared access.
 */
public final class Verify {
    private Verify() {}

    /**
     * Sets the priority of this execution, until any thread sets another. It starts at zero.
     *
     * @param priority executions with a higher one are continued first
     */
    public static void priority(int priority) {
        // Heddle takes the place of this method.
    }

    /**
     * Asks for the next state of this execution to be explored before all others.
     *
     * @param condition if false, the call does nothing
     */
    public static void interesting(boolean condition) {
        // Heddle takes the place of this method.
    }

    /**
     * Asks for the next state of this execution to be explored after all others.
     *
     * @param condition if false, the call does nothing
     */
    public static void boring(boolean condition) {
        // Heddle takes the place of this method.
    }
}
