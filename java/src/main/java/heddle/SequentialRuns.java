package heddle;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Tries the orders in which one thread could make the calls of a scenario. An object cannot be
 * copied, so each step back starts again on a new one.
 */
final class SequentialRuns {
    private final Supplier<?> reference;
    private final Call[] calls;
    /** For each call, the set of those that must come before it. */
    private final long[] predecessors;
    /** The order that is being tried. */
    private final int[] order;

    /** The longest order whose last call alone gives another result, and what its calls give. */
    private int[] closest = {};
    private Object[] closestResults;

    SequentialRuns(Supplier<?> reference, Scenario scenario, long[] predecessors) {
        this.reference = reference;
        this.predecessors = predecessors;
        calls = scenario.calls;
        order = new int[calls.length];
    }

    /** Whether some order comes to a point at which every thread that has calls left waits. */
    static boolean canWaitForEver(Supplier<?> reference, Scenario scenario) {
        return new SequentialRuns(reference, scenario, scenario.programOrder()).getsStuck(0, 0);
    }

    /** Whether some order gives these results. */
    boolean give(Object[] results) {
        return completes(null, 0, 0, results);
    }

    /**
     * A result that is equal only to itself, or that a later call changes, would make any class
     * look wrong. It shows as a difference between two runs in the same order.
     */
    void requireComparableResults(Supplier<?> factory) {
        if (!completes(null, 0, 0, null)) {
            return;
        }
        Object[] results = new Object[calls.length];
        Object first = factory.get();
        for (int call : order) {
            results[call] = calls[call].onObject(first);
        }
        Object second = factory.get();
        for (int call : order) {
            if (!Objects.deepEquals(calls[call].onObject(second), results[call])) {
                throw Verify.misuse(
                        calls[call].name + " gives different results in two runs of the same calls."
                                + " A result needs an equals of its own, and must depend only on"
                                + " the calls before it: return a copy, not a view");
            }
        }
    }

    /** A line for the end of the report, after {@link #give} has said no. */
    String describeClosest() {
        StringBuilder text = new StringBuilder();
        for (int call : closest) {
            text.append(text.length() == 0 ? "\nThe closest sequential run: " : ", ");
            text.append(Timeline.cell(calls[call].describe(closestResults[call])));
        }
        return text.toString();
    }

    /**
     * @param object has had the first {@code length} calls of the order, or is null
     * @param results null if any will do
     */
    private boolean completes(Object object, int length, long done, Object[] results) {
        if (length == calls.length) {
            return true;
        }
        for (int call = 0; call < calls.length; call++) {
            if (!mayComeNext(call, done)) {
                continue;
            }
            object = object == null ? after(length) : object;
            if (calls[call].returnsOn(object)) {
                order[length] = call;
                Object result = calls[call].onReference(object);
                if (results != null && !Objects.deepEquals(result, results[call])) {
                    noteMismatch(length, result, results);
                } else if (completes(object, length + 1, done | 1L << call, results)) {
                    return true;
                }
                object = null;
            }
        }
        return false;
    }

    private boolean getsStuck(int length, long done) {
        Object object = after(length);
        boolean canGoOn = length == calls.length;
        for (int call = 0; call < calls.length; call++) {
            if (mayComeNext(call, done) && calls[call].returnsOn(object)) {
                canGoOn = true;
                order[length] = call;
                if (getsStuck(length + 1, done | 1L << call)) {
                    return true;
                }
            }
        }
        return !canGoOn;
    }

    private boolean mayComeNext(int call, long done) {
        return (done >> call & 1) == 0 && (predecessors[call] & ~done) == 0;
    }

    private Object after(int length) {
        Object object = reference.get();
        for (int position = 0; position < length; position++) {
            calls[order[position]].onReference(object);
        }
        return object;
    }

    private void noteMismatch(int position, Object result, Object[] results) {
        if (position >= closest.length) {
            closest = Arrays.copyOf(order, position + 1);
            closestResults = results.clone();
            closestResults[order[position]] = result;
        }
    }
}
