package heddle;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Drives an object through every sequence of its events, and holds it to its declared states and
 * transitions.
 *
 * <pre>{@code
 * StateMachine.of("door", Door::new, Door::state)
 *         .states("Closed", "Open")
 *         .event("open", Door::open)
 *         .event("close", Door::close)
 *         .transition("Closed", "open", "Open")
 *         .transition("Open", "close", "Closed")
 *         .check();
 * }</pre>
 *
 * <p>States and events go by their {@code toString}, so strings and enum constants both serve. Each
 * is declared before it is used. On an ordinary JVM, {@link #check} sends no event.
 *
 * @param <T> the type of the object
 */
public final class StateMachine<T> {
    private final Chart<T> chart;

    private StateMachine(Chart<T> chart) {
        this.chart = chart;
    }

    /**
     * Begins a declaration. Its sequences can be exported as a JUnit test if a static method
     * without parameters makes it and returns it.
     *
     * @param name what the report calls the machine
     * @param factory makes the object, in its initial state
     * @param current reads the current state, or an array or {@code Iterable} of them. The states
     *     around those count as current too.
     * @param <T> the type of the object
     * @return a machine without states
     */
    public static <T> StateMachine<T> of(
            String name, Supplier<T> factory, Function<? super T, ?> current) {
        return new StateMachine<>(new Chart<>(name, declaringMethod(), factory, current));
    }

    /**
     * Declares outermost states, of which one is current at a time.
     *
     * @param states new states
     * @param <S> their type, so that the {@code values()} of an enum will do
     * @return this machine
     */
    @SafeVarargs
    public final <S> StateMachine<T> states(S... states) {
        for (S state : states) {
            chart.addState(state, null);
        }
        return extended();
    }

    /**
     * Declares the states inside another, of which one is current at a time.
     *
     * @param parent a declared state
     * @param states new states
     * @param <S> their type, so that the {@code values()} of an enum will do
     * @return this machine
     */
    @SafeVarargs
    public final <S> StateMachine<T> substates(Object parent, S... states) {
        for (S state : states) {
            chart.addState(state, chart.parent(parent, false));
        }
        return extended();
    }

    /**
     * Declares the concurrent parts of a state, which are current together. Each is a state, and
     * usually has {@link #substates}.
     *
     * @param parent a declared state
     * @param regions new states
     * @param <S> their type, so that the {@code values()} of an enum will do
     * @return this machine
     */
    @SafeVarargs
    public final <S> StateMachine<T> regions(Object parent, S... regions) {
        for (S region : regions) {
            chart.addState(region, chart.parent(parent, true));
        }
        return extended();
    }

    /**
     * Declares an event.
     *
     * @param event a new event
     * @param send sends it, and returns once the machine has reacted
     * @return this machine
     */
    public StateMachine<T> event(Object event, Action<? super T> send) {
        chart.addEvent(event, send);
        return extended();
    }

    /**
     * Declares that an event may lead from one state to another. An event is sent only while a
     * state with a transition for it is current. The machine may still ignore it.
     *
     * @param from a declared state
     * @param event a declared event
     * @param to a declared state, which is current when the machine has reacted
     * @return this machine
     */
    public StateMachine<T> transition(Object from, Object event, Object to) {
        chart.addTransition(from, event, to);
        return extended();
    }

    /**
     * Makes each state and transition that a finished search never reaches a violation. Otherwise
     * the report only lists it.
     *
     * @return this machine
     */
    public StateMachine<T> mustReachAll() {
        chart.mustReachAll = true;
        return this;
    }

    /** Heddle explores every sequence of the events that the machine can react to. */
    public void check() {
        chart.requireStates();
        if (Harness.isSearched()) {
            Drive.explore(chart);
            Harness.mergeExecutions();
        }
    }

    /**
     * Sends some events to a new object, on any JVM. An undeclared state or transition is an {@link
     * AssertionError}.
     *
     * @param events declared events
     * @return the names of the states that are then current, in the order of their declaration
     */
    public List<String> statesAfter(Object... events) {
        chart.requireStates();
        return Drive.follow(chart, events);
    }

    /** A test that called the declaring method would miss what is added outside it. */
    private StateMachine<T> extended() {
        if (chart.declaringMethod != null && !chart.declaringMethod.equals(declaringMethod())) {
            chart.declaringMethod = null;
        }
        return this;
    }

    /** Heddle gives {@code pkg.Class#method} if a test could call that to get this declaration. */
    private static String declaringMethod() {
        return null;
    }
}
