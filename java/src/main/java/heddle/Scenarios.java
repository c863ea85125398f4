package heddle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** All scenarios of a {@link Linearizability} check. Each execution picks one, and judges it. */
final class Scenarios {
    /** A set of calls is a {@code long}. */
    private static final int MAX_CALLS = 63;

    /** How many checks this execution has begun. */
    private static int checks;

    private final Supplier<?> factory;
    private final Supplier<?> reference;
    private final List<Call> operations = new ArrayList<>();
    int threads = 2;
    int calls = 2;
    int before;
    int after;

    Scenarios(Supplier<?> factory, Supplier<?> reference) {
        this.factory = Harness.required(factory, "the factory");
        this.reference = Harness.required(reference, "the factory of the reference");
    }

    static int bound(String name, int most, int least) {
        if (most < least) {
            throw Verify.misuse(name + "(" + most + ") must be at least " + least);
        }
        return most;
    }

    void add(Call operation) {
        for (Call other : operations) {
            if (other.name.equals(operation.name)) {
                throw Verify.misuse("two operations are called " + operation.name);
            }
        }
        operations.add(operation);
    }

    void makeLastWait(Predicate<?> condition) {
        int last = operations.size() - 1;
        if (last < 0) {
            throw Verify.misuse("waitsUntil must follow the operation that waits");
        }
        Harness.required(condition, "the condition of waitsUntil");
        operations.set(last, operations.get(last).waitingUntil(condition));
    }

    void check() {
        if (operations.isEmpty()) {
            throw Verify.misuse("the linearizability check has no operation");
        }
        long largest = (long) threads * calls + before + after;
        if (largest > MAX_CALLS) {
            throw Verify.misuse(
                    "the bounds allow " + largest + " calls, and a scenario holds " + MAX_CALLS);
        }
        if (!Harness.isSearched()) {
            return;
        }
        requireFirstCall(fresh(reference));
        int check = begin(fresh(factory));
        // One more choice skips the check, which lets Heddle go straight to a later one.
        int size = (int) ((1 + Verify.anyBelow(largest + 1)) % (largest + 1));
        focusOnSize(check, size);
        if (size > 0) {
            judge(check, Scenario.any(shapesOf(size), operations));
        }
        end(check);
        Harness.mergeExecutions();
    }

    private void judge(int check, Scenario scenario) {
        focusOnScenario(scenario.key());
        if (scenario.mayWait() && SequentialRuns.canWaitForEver(reference, scenario)) {
            return;
        }
        History history = History.of(scenario, factory.get());
        SequentialRuns runs = new SequentialRuns(reference, scenario, history.predecessors);
        if (!runs.give(history.results)) {
            runs.requireComparableResults(factory);
            Timeline timeline = new Timeline(history);
            String text = timeline.text() + runs.describeClosest();
            throw Verify.violation(
                    failure(check, scenario.size(), scenario.key(), timeline.overlaps(), text));
        }
    }

    private static Object fresh(Supplier<?> factory) {
        Object object = Harness.required(factory.get(), "what the factory returns");
        if (object == factory.get()) {
            throw Verify.misuse("the factory must make a new object each time");
        }
        return object;
    }

    /** Otherwise every scenario would be left out, and nothing checked. */
    private void requireFirstCall(Object object) {
        for (Call operation : operations) {
            if (operation.returnsOn(object)) {
                return;
            }
        }
        throw Verify.misuse("every operation waits on a new object, so none could ever return");
    }

    /** The numbers of calls before, in each thread and after. Longer threads come first. */
    private List<int[]> shapesOf(int size) {
        List<int[]> shapes = new ArrayList<>();
        for (int first = 0; first <= before; first++) {
            for (int last = 0; last <= after && first + last < size; last++) {
                int[] shape = new int[threads + 2];
                shape[0] = first;
                shape[threads + 1] = last;
                distribute(size - first - last, calls, 1, shape, shapes);
            }
        }
        return shapes;
    }

    private void distribute(int left, int most, int thread, int[] shape, List<int[]> shapes) {
        if (left == 0) {
            shapes.add(shape.clone());
        } else if (left <= most * (threads + 1 - thread)) {
            for (int own = Math.min(left, most); own > 0; own--) {
                shape[thread] = own;
                distribute(left - own, own, thread + 1, shape, shapes);
            }
            shape[thread] = 0;
        }
    }

    // Heddle stands in front of the rest. While it looks for the smallest failing history, each of
    // these may end the execution.

    /** Has the object's class run its real code, and numbers the check. */
    private static int begin(Object object) {
        return ++checks;
    }

    private static void focusOnSize(int check, int size) {}

    private static void focusOnScenario(int scenario) {}

    /** The message for a history that no order explains. */
    private static String failure(int check, int size, int scenario, int overlaps, String text) {
        return text;
    }

    private static void end(int check) {}
}
