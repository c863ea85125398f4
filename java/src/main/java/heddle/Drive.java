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
    /** The numbers of the current states, in order. No event costs more for the other states. */
    private int[] current;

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
        int[] events = new int[0];
        for (int number : current) {
            for (Transition transition : chart.states.get(number).exits) {
                events = with(events, transition.event);
            }
        }
        return events;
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
        int[] before = current;
        current = new int[0];
        String fault = readStates();
        if (fault == null) {
            fault = findRivals();
        }
        int[] taken = new int[0];
        if (fault == null && event != NO_EVENT) {
            taken = transitionsFrom(before, event);
            if (!accountFor(before, current, taken, true)
                    || !accountFor(current, before, taken, false)) {
                fault = "makes an undeclared transition to " + describe(current);
            }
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
                current = with(current, state.number);
            }
        }
        return fault;
    }

    /** Looks for two current states that exclude each other. */
    private String findRivals() {
        for (int later = 1; later < current.length; later++) {
            State state = chart.states.get(current[later]);
            if (state.parent != null && state.parent.isConcurrent) {
                continue;
            }
            for (int earlier = 0; earlier < later; earlier++) {
                State rival = chart.states.get(current[earlier]);
                if (rival.parent == state.parent) {
                    return "is in both " + rival + " and " + state
                            + ", which are not declared as regions";
                }
            }
        }
        return null;
    }

    /** The numbers of those that fit the event and lead to a current state. */
    private int[] transitionsFrom(int[] states, int event) {
        int[] taken = new int[0];
        for (int number : states) {
            for (Transition transition : chart.states.get(number).exits) {
                if (transition.event == event && has(current, transition.to.number)) {
                    taken = with(taken, transition.number);
                }
            }
        }
        return taken;
    }

    /** Whether the transitions may leave, or enter, each of the states that {@code others} lacks. */
    private boolean accountFor(int[] states, int[] others, int[] taken, boolean areLeft) {
        for (int number : states) {
            boolean isAccountedFor = has(others, number);
            for (int next = 0; next < taken.length && !isAccountedFor; next++) {
                Transition transition = chart.transitions.get(taken[next]);
                State scope = areLeft
                        ? transition.from.scopeToward(transition.to)
                        : transition.to.scopeToward(transition.from);
                isAccountedFor = chart.states.get(number).isWithin(scope);
            }
            if (!isAccountedFor) {
                return false;
            }
        }
        return true;
    }

    private static boolean has(int[] sorted, int number) {
        return Arrays.binarySearch(sorted, number) >= 0;
    }

    /** Adds a number to a sorted array, unless it is there. */
    private static int[] with(int[] sorted, int number) {
        int position = -1 - Arrays.binarySearch(sorted, number);
        if (position < 0) {
            return sorted;
        }
        int[] longer = Arrays.copyOf(sorted, sorted.length + 1);
        System.arraycopy(sorted, position, longer, position + 1, sorted.length - position);
        longer[position] = number;
        return longer;
    }

    private String describe(int[] states) {
        List<String> innermost = names(states, false);
        return innermost.isEmpty() ? "no state" : String.join(" + ", innermost);
    }

    private List<String> names(int[] states, boolean withParents) {
        List<String> names = new ArrayList<>();
        for (int number : states) {
            State state = chart.states.get(number);
            names.add(state.name);
            if (!withParents && state.parent != null) {
                names.remove(state.parent.name);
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
            int machine, int event, int[] current, int[] taken, String fault) {}
}
