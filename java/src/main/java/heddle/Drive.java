package heddle;

import heddle.Chart.State;
import heddle.Chart.Transition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * One object of a {@link StateMachine} on its way through some events. It keeps nothing of that
 * way, so that the search can tell when it has been here before.
 */
final class Drive<T> {
    private static final int NO_EVENT = -1;
    private static final int UNREPORTED = -1;

    private final Chart<T> chart;
    /** Heddle's number for the chart. */
    private final int machine;
    private final T object;
    /** By the number of a state. */
    private boolean[] current;

    private Drive(Chart<T> chart, int machine) {
        this.chart = chart;
        this.machine = machine;
        object = Harness.required(chart.factory.get(), "what the factory returns");
        arrive(NO_EVENT);
    }

    static <T> void explore(Chart<T> chart) {
        Drive<T> drive = new Drive<>(chart, declare(chart, chart.states.toArray(),
                chart.events.toArray(), chart.transitions.toArray()));
        while (true) {
            int[] events = drive.expectedEvents();
            // The last choice is to stop, so that the program can go on from any state.
            int choice = (int) Verify.anyBelow(events.length + 1);
            if (choice == events.length) {
                return;
            }
            drive.send(events[choice]);
        }
    }

    static <T> List<String> follow(Chart<T> chart, Object[] events) {
        Drive<T> drive = new Drive<>(chart, UNREPORTED);
        for (Object event : events) {
            drive.send(chart.event(event));
        }
        return drive.names(drive.current, true);
    }

    private int[] expectedEvents() {
        boolean[] isExpected = new boolean[chart.events.size()];
        for (Transition transition : chart.transitions) {
            isExpected[transition.event] |= current[transition.from.number];
        }
        int[] events = new int[isExpected.length];
        int count = 0;
        for (int event = 0; event < isExpected.length; event++) {
            if (isExpected[event]) {
                events[count++] = event;
            }
        }
        return Arrays.copyOf(events, count);
    }

    private void send(int event) {
        tellSending(chart.events.get(event));
        try {
            chart.senders.get(event).applyTo(object);
        } catch (Exception exception) {
            throw Drive.<RuntimeException>unchecked(exception);
        }
        arrive(event);
    }

    private void arrive(int event) {
        boolean[] before = current;
        boolean[] taken = new boolean[chart.transitions.size()];
        current = new boolean[chart.states.size()];
        String fault = readStates();
        if (fault == null) {
            fault = findRivals();
        }
        if (fault == null && event != NO_EVENT && !explain(before, event, taken)) {
            fault = "makes an undeclared transition to " + describe(current);
        }
        if (fault != null) {
            String when = event == NO_EVENT
                    ? "at its start"
                    : "on " + chart.events.get(event) + " in " + describe(before);
            fault = when + ", the state machine " + chart.name + " " + fault;
        }
        if (machine != UNREPORTED) {
            note(machine, event, current, taken, fault);
        }
        if (fault != null) {
            throw Verify.violation(fault);
        }
    }

    /** Returns what is wrong, if anything. */
    private String readStates() {
        Object read = chart.reader.apply(object);
        Iterable<?> all = read instanceof Iterable
                ? (Iterable<?>) read
                : read instanceof Object[]
                        ? Arrays.asList((Object[]) read)
                        : Collections.singleton(read);
        String fault = null;
        for (Object named : all) {
            State state = chart.find(named);
            if (state == null && fault == null) {
                fault = "is in the undeclared state " + named;
            }
            for (; state != null; state = state.parent) {
                current[state.number] = true;
            }
        }
        return fault;
    }

    /** Looks for two current states that exclude each other. */
    private String findRivals() {
        State[] currentChild = new State[chart.states.size() + 1];
        for (State state : chart.states) {
            if (current[state.number] && (state.parent == null || !state.parent.isConcurrent)) {
                int parent = state.parent == null ? chart.states.size() : state.parent.number;
                if (currentChild[parent] != null) {
                    return "is in both " + currentChild[parent] + " and " + state
                            + ", which are not declared as regions";
                }
                currentChild[parent] = state;
            }
        }
        return null;
    }

    /** Marks the transitions that fit, and says whether they account for every change. */
    private boolean explain(boolean[] before, int event, boolean[] taken) {
        List<State> mayLeave = new ArrayList<>();
        List<State> mayEnter = new ArrayList<>();
        for (int number = 0; number < taken.length; number++) {
            Transition transition = chart.transitions.get(number);
            State from = transition.from;
            State to = transition.to;
            taken[number] = transition.event == event && before[from.number] && current[to.number];
            if (taken[number]) {
                mayLeave.add(from.scopeToward(to));
                mayEnter.add(to.scopeToward(from));
            }
        }
        for (State state : chart.states) {
            boolean isCurrent = current[state.number];
            if (isCurrent != before[state.number]
                    && !isWithinAny(state, isCurrent ? mayEnter : mayLeave)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isWithinAny(State state, List<State> scopes) {
        for (State scope : scopes) {
            if (state.isWithin(scope)) {
                return true;
            }
        }
        return false;
    }

    private String describe(boolean[] states) {
        List<String> innermost = names(states, false);
        return innermost.isEmpty() ? "no state" : String.join(" + ", innermost);
    }

    private List<String> names(boolean[] states, boolean withParents) {
        List<String> names = new ArrayList<>();
        for (State state : chart.states) {
            if (states[state.number]) {
                names.add(state.name);
                if (!withParents && state.parent != null) {
                    names.remove(state.parent.name);
                }
            }
        }
        return names;
    }

    /** What an event throws is the program's own failure, and is passed on as it is. */
    @SuppressWarnings("unchecked")
    private static <E extends Exception> E unchecked(Exception exception) throws E {
        throw (E) exception;
    }

    // Heddle takes the place of the rest.

    private static int declare(
            Chart<?> chart, Object[] states, Object[] events, Object[] transitions) {
        return UNREPORTED;
    }

    private static void tellSending(String event) {}

    /** Adds to the graph that Heddle keeps beside the search. */
    private static void note(
            int machine, int event, boolean[] current, boolean[] taken, String fault) {}
}
