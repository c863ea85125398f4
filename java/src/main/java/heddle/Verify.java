package heddle;

import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/**
 * Lets a program say which inputs Heddle is to try, and what must hold.
 *
 * <p>On an ordinary JVM the choices are random, {@link #atomic} just runs its block, {@link #await}
 * polls, and the other calls do nothing.
 *
 * <p>A predicate sees the state without changing it. One that blocks or writes ends the check as
 * bad input.
 */
public final class Verify {
    /** A wider range is narrowed in several choices, so that no state has too many successors. */
    private static final int MAX_ALTERNATIVES = 256;

    private Verify() {}

    /**
     * Heddle explores both values.
     *
     * @return {@code false} first
     */
    public static boolean anyBoolean() {
        return choose(2) == 1;
    }

    /**
     * Heddle explores every value of a range, which must not be empty.
     *
     * @param min the least value
     * @param max the greatest value
     * @return {@code min} first
     */
    public static int anyInt(int min, int max) {
        if (min > max) {
            throw misuse("the range of anyInt(" + min + ", " + max + ") is empty");
        }
        return (int) (min + anyBelow((long) max - min + 1));
    }

    /**
     * Heddle explores every one of some values.
     *
     * @param values at least one
     * @param <T> their type
     * @return the first one first
     */
    @SafeVarargs
    public static <T> T anyOf(T... values) {
        if (values.length == 0) {
            throw misuse("anyOf has no values to choose from");
        }
        return values[(int) anyBelow(values.length)];
    }

    /**
     * Drops this execution unless a condition holds. A search that drops every execution is
     * {@code incomplete}.
     *
     * @param condition what the check may take for granted
     */
    public static void assume(boolean condition) {
        // Heddle takes the place of this method.
    }

    /**
     * Runs a block with no thread switch inside. No predicate sees its intermediate states.
     *
     * @param block code that waits only with {@link #await}
     */
    public static void atomic(Runnable block) {
        Objects.requireNonNull(block);
        beginAtomic();
        try {
            block.run();
        } finally {
            endAtomic();
        }
    }

    /**
     * Waits until a condition is true. In an atomic block or an {@link Atomic} method, other threads
     * run while it waits, and none runs between the test that succeeds and the rest of the block.
     *
     * @param condition must only read; an interrupt ends the wait only if the condition says so
     */
    public static void await(BooleanSupplier condition) {
        awaitInBlocks(Objects.requireNonNull(condition), atomicDepth());
    }

    /**
     * States what holds from now on, after every write outside an {@link #atomic} block.
     *
     * @param name what the report calls it
     * @param predicate must always be true, and not throw
     */
    public static void invariant(String name, BooleanSupplier predicate) {
        // Heddle takes the place of this method.
    }

    /**
     * Names a fact for the formulas of {@link #ltl}.
     *
     * @param name an identifier; a later proposition of this name replaces this one
     * @param predicate whether the fact holds
     */
    public static void proposition(String name, BooleanSupplier predicate) {
        // Heddle takes the place of this method.
    }

    /**
     * States what holds on every fair execution from now on.
     *
     * @param formula linear temporal logic over the propositions named so far, such as {@code
     *     G(trying -> F critical)}
     */
    public static void ltl(String formula) {
        // Heddle takes the place of this method.
    }

    /**
     * States what is true in at least one state, of any execution, from now on.
     *
     * @param name what the report calls it
     * @param predicate must be true somewhere
     */
    public static void reachable(String name, BooleanSupplier predicate) {
        // Heddle takes the place of this method.
    }

    /**
     * Tells the {@code user} strategy the priority of this execution, until any thread sets
     * another. It starts at zero. Like the other hints, this only orders the search.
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

    /**
     * Has the {@code user} strategy score every state from now on, in place of {@link #priority}.
     *
     * @param score states with a higher one are explored first; it must only read, as a predicate
     */
    public static void score(IntSupplier score) {
        // Heddle takes the place of this method.
    }

    /**
     * Lets only some threads move from now on, as a scheduling policy does. A search that has left
     * out a move for this reason is {@code incomplete} at best.
     *
     * @param policy whether a thread may make the next move; it must only read, as a predicate
     */
    public static void schedule(Predicate<Thread> policy) {
        // Heddle takes the place of this method.
    }

    /** A number from 0 to {@code count - 1}. */
    static long anyBelow(long count) {
        long least = 0;
        while (count > 1) {
            long width = (count + MAX_ALTERNATIVES - 1) / MAX_ALTERNATIVES;
            long skipped = width * choose((int) ((count + width - 1) / width));
            least += skipped;
            count = Math.min(width, count - skipped);
        }
        return least;
    }

    /** Under Heddle, this ends the execution with a violation of kind {@code property}. */
    static AssertionError violation(String message) {
        return new AssertionError(message);
    }

    /** Under Heddle, this ends the check as bad input, which the program cannot catch. */
    static IllegalArgumentException misuse(String message) {
        return new IllegalArgumentException(message);
    }

    // Heddle takes the place of the rest.

    private static int choose(int count) {
        return ThreadLocalRandom.current().nextInt(count);
    }

    private static void awaitInBlocks(BooleanSupplier condition, int depth) {
        while (!condition.getAsBoolean()) {
            LockSupport.parkNanos(100_000);
        }
    }

    private static int atomicDepth() {
        return 0;
    }

    static void beginAtomic() {}

    static void endAtomic() {}
}
