package heddle;

import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Checks that concurrent calls on an object give what some sequence of the same calls would, where
 * a call that has returned comes before any that begins later.
 *
 * <pre>{@code
 * Linearizability.of(ConcurrentLinkedQueue<Integer>::new)
 *         .operation("offer(1)", queue -> queue.offer(1))
 *         .operation("poll()", Queue::poll)
 *         .threads(2)
 *         .calls(2)
 *         .check();
 * }</pre>
 *
 * <p>An exception is a result like any other, and is compared by its class. On an ordinary JVM,
 * {@link #check} makes no call.
 *
 * @param <T> the type of the object under test
 */
public final class Linearizability<T> {
    private final Scenarios scenarios;

    private Linearizability(Scenarios scenarios) {
        this.scenarios = scenarios;
    }

    /**
     * Compares a class with sequential runs of itself.
     *
     * @param factory makes a new object, in the same state each time
     * @param <T> its type
     * @return a check of two threads with two calls each, and no operation yet
     */
    public static <T> Linearizability<T> of(Supplier<T> factory) {
        return new Linearizability<>(new Scenarios(factory, factory));
    }

    /**
     * Compares a class with sequential runs of another, which need not be safe for threads.
     *
     * @param factory makes a new object, in the same state each time
     * @param reference the same for the object that says what is right
     * @param <T> the type of the object under test
     * @param <R> that of the reference
     * @return a check of two threads with two calls each, and no operation yet
     */
    public static <T, R> WithReference<T, R> of(Supplier<T> factory, Supplier<R> reference) {
        return new WithReference<>(new Scenarios(factory, reference));
    }

    /**
     * Adds an operation.
     *
     * @param name what the report calls it
     * @param call makes the call
     * @return this check
     */
    public Linearizability<T> operation(String name, Operation<? super T> call) {
        scenarios.add(Call.of(name, call, call));
        return this;
    }

    /**
     * Adds an operation that returns nothing.
     *
     * @param name what the report calls it
     * @param call makes the call
     * @return this check
     */
    public Linearizability<T> action(String name, Action<? super T> call) {
        scenarios.add(Call.ofActions(name, call, call));
        return this;
    }

    /**
     * Says that the operation added last blocks until a condition holds. Scenarios in which it may
     * rightly wait for ever are left out. In the others, a call that never returns is a deadlock.
     *
     * @param condition looks at the object of a sequential run, and does not change it
     * @return this check
     */
    public Linearizability<T> waitsUntil(Predicate<? super T> condition) {
        scenarios.makeLastWait(condition);
        return this;
    }

    /**
     * Bounds the threads of a scenario.
     *
     * @param most at least 1; the default is 2
     * @return this check
     */
    public Linearizability<T> threads(int most) {
        scenarios.threads = Scenarios.bound("threads", most, 1);
        return this;
    }

    /**
     * Bounds the calls of each thread.
     *
     * @param most at least 1; the default is 2
     * @return this check
     */
    public Linearizability<T> calls(int most) {
        scenarios.calls = Scenarios.bound("calls", most, 1);
        return this;
    }

    /**
     * Bounds the calls that fill the object before the threads start.
     *
     * @param most the default is 0
     * @return this check
     */
    public Linearizability<T> before(int most) {
        scenarios.before = Scenarios.bound("before", most, 0);
        return this;
    }

    /**
     * Bounds the calls that look at the object after the threads have ended.
     *
     * @param most the default is 0
     * @return this check
     */
    public Linearizability<T> after(int most) {
        scenarios.after = Scenarios.bound("after", most, 0);
        return this;
    }

    /** Heddle explores every schedule of every scenario within the bounds. */
    public void check() {
        scenarios.check();
    }

    /**
     * A check in which each operation is given twice: for the object, and for the reference.
     *
     * @param <T> the type of the object under test
     * @param <R> that of the reference
     */
    public static final class WithReference<T, R> {
        private final Linearizability<R> check;

        private WithReference(Scenarios scenarios) {
            check = new Linearizability<>(scenarios);
        }

        /**
         * Adds an operation.
         *
         * @param name what the report calls it
         * @param call makes the call on the object under test
         * @param model makes it on the reference
         * @return this check
         */
        public WithReference<T, R> operation(
                String name, Operation<? super T> call, Operation<? super R> model) {
            check.scenarios.add(Call.of(name, call, model));
            return this;
        }

        /**
         * Adds an operation that returns nothing.
         *
         * @param name what the report calls it
         * @param call makes the call on the object under test
         * @param model makes it on the reference
         * @return this check
         */
        public WithReference<T, R> action(
                String name, Action<? super T> call, Action<? super R> model) {
            check.scenarios.add(Call.ofActions(name, call, model));
            return this;
        }

        /**
         * See {@link Linearizability#waitsUntil}.
         *
         * @param condition looks at the reference, and does not change it
         * @return this check
         */
        public WithReference<T, R> waitsUntil(Predicate<? super R> condition) {
            check.waitsUntil(condition);
            return this;
        }

        /**
         * See {@link Linearizability#threads}.
         *
         * @param most at least 1
         * @return this check
         */
        public WithReference<T, R> threads(int most) {
            check.threads(most);
            return this;
        }

        /**
         * See {@link Linearizability#calls}.
         *
         * @param most at least 1
         * @return this check
         */
        public WithReference<T, R> calls(int most) {
            check.calls(most);
            return this;
        }

        /**
         * See {@link Linearizability#before}.
         *
         * @param most at least 0
         * @return this check
         */
        public WithReference<T, R> before(int most) {
            check.before(most);
            return this;
        }

        /**
         * See {@link Linearizability#after}.
         *
         * @param most at least 0
         * @return this check
         */
        public WithReference<T, R> after(int most) {
            check.after(most);
            return this;
        }

        /** See {@link Linearizability#check}. */
        public void check() {
            check.check();
        }
    }
}
