package heddle;

/**
 * A call that has a result.
 *
 * @param <T> the type of the object that it is made on
 */
@FunctionalInterface
public interface Operation<T> {
    /**
     * Makes the call.
     *
     * @param object the object to make it on
     * @return a value with an {@code equals} of its own, which no later call changes
     * @throws Exception whatever the call throws
     */
    Object applyTo(T object) throws Exception;
}
