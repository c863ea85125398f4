package heddle;

/**
 * A call that returns nothing.
 *
 * @param <T> the type of the object that it is made on
 */
@FunctionalInterface
public interface Action<T> {
    /**
     * Makes the call.
     *
     * @param object the object to make it on
     * @throws Exception whatever the call throws
     */
    void applyTo(T object) throws Exception;
}
