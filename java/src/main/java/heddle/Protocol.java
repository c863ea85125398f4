package heddle;

/**
 * States in which order the methods of an object may be called, without a change to its class.
 *
 * <p>An expression such as {@code open (read | write)* close} is made of the names of instance
 * methods, {@code |}, {@code *}, {@code +}, {@code ?} and parentheses. A name stands for all its
 * overloads, and calls of other methods are ignored. A call counts when it begins, unless it is made
 * during another named call on the same object by the same thread.
 *
 * <p>A call that the expression does not allow is a violation, and so is a sequence that is
 * incomplete when the program or the test ends. On an ordinary JVM nothing is checked.
 */
public final class Protocol {
    private Protocol() {}

    /**
     * From now on, the calls of all threads on an object must together match an expression.
     *
     * @param object any object
     * @param expression the orders that are allowed
     * @param <T> the object's type
     * @return the object
     */
    public static <T> T of(T object, String expression) {
        // Heddle takes the place of this method.
        return object;
    }

    /**
     * From now on, the calls of each thread that makes any on an object must match an expression
     * by themselves, as {@code (lock unlock)*} does for a lock.
     *
     * @param object any object
     * @param expression the orders that are allowed
     * @param <T> the object's type
     * @return the object
     */
    public static <T> T perThread(T object, String expression) {
        // Heddle takes the place of this method.
        return object;
    }

    /**
     * From now on, the calls on each instance of a type that gets any must match an expression. An
     * instance of one of the JDK's classes counts from the first call that the user's code makes.
     *
     * @param type a class or an interface
     * @param expression the orders that are allowed
     */
    public static void ofEvery(Class<?> type, String expression) {
        // Heddle takes the place of this method.
    }
}
