package heddle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** What has been declared of a {@link StateMachine}. */
final class Chart<T> {
    final String name;
    /** Null if no test could call it. */
    String declaringMethod;
    final Supplier<T> factory;
    final Function<? super T, ?> reader;
    final List<State> states = new ArrayList<>();
    final List<String> events = new ArrayList<>();
    final List<Action<? super T>> senders = new ArrayList<>();
    final List<Transition> transitions = new ArrayList<>();
    boolean mustReachAll;
    private final Map<String, State> statesByName = new HashMap<>();
    private final Map<String, Integer> eventsByName = new HashMap<>();

    Chart(String name, String declaringMethod, Supplier<T> factory, Function<? super T, ?> reader) {
        this.name = Harness.required(name, "the name of the machine");
        this.declaringMethod = declaringMethod;
        this.factory = Harness.required(factory, "the factory");
        this.reader = Harness.required(reader, "the reader of the current states");
    }

    void addState(Object state, State parent) {
        State added = new State(nameOf(state, "a state"), states.size(), parent);
        if (statesByName.put(added.name, added) != null) {
            throw misuse("declares the state " + added.name + " twice");
        }
        states.add(added);
    }

    /** The state that is getting either regions or substates. */
    State parent(Object state, boolean isConcurrent) {
        State parent = state(state);
        if (parent.hasChildren && parent.isConcurrent != isConcurrent) {
            throw misuse("gives " + parent.name + " both regions and substates");
        }
        parent.hasChildren = true;
        parent.isConcurrent = isConcurrent;
        return parent;
    }

    void addEvent(Object event, Action<? super T> send) {
        String added = nameOf(event, "an event");
        if (eventsByName.put(added, events.size()) != null) {
            throw misuse("declares the event " + added + " twice");
        }
        senders.add(Harness.required(send, "the sender of " + added));
        events.add(added);
    }

    void addTransition(Object from, Object event, Object to) {
        Transition added =
                new Transition(state(from), event(event), state(to), transitions.size());
        for (Transition other : added.from.exits) {
            if (other.event == added.event && other.to == added.to) {
                throw misuse("declares " + from + " --" + event + "--> " + to + " twice");
            }
        }
        transitions.add(added);
        added.from.exits.add(added);
    }

    void requireStates() {
        if (states.isEmpty()) {
            throw misuse("declares no state");
        }
    }

    int event(Object event) {
        Integer number = eventsByName.get(nameOf(event, "an event"));
        if (number == null) {
            throw misuse("has not declared the event " + event + "; it has " + events);
        }
        return number;
    }

    /** Null if it is not declared. */
    State find(Object state) {
        return statesByName.get(String.valueOf(state));
    }

    private State state(Object state) {
        State found = find(Harness.required(state, "a state"));
        if (found == null) {
            throw misuse("has not declared the state " + state + "; it has " + states);
        }
        return found;
    }

    private static String nameOf(Object named, String what) {
        return Harness.required(named, what).toString();
    }

    private IllegalArgumentException misuse(String complaint) {
        return Verify.misuse("the state machine " + name + " " + complaint);
    }

    static final class State {
        final String name;
        final int number;
        /** Null for an outermost state. */
        final State parent;
        /** The transitions from it. */
        final List<Transition> exits = new ArrayList<>();
        boolean hasChildren;
        /** Its children are regions. */
        boolean isConcurrent;

        State(String name, int number, State parent) {
            this.name = name;
            this.number = number;
            this.parent = parent;
        }

        /** A state is within itself. */
        boolean isWithin(State outer) {
            return this == outer || parent != null && parent.isWithin(outer);
        }

        /** All that a transition between this state and another may leave or enter on this side. */
        State scopeToward(State other) {
            if (isWithin(other)) {
                return other;
            }
            boolean isLastApart = parent == null || other.isWithin(parent);
            return isLastApart ? this : parent.scopeToward(other);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static final class Transition {
        final State from;
        final int event;
        final State to;
        final int number;

        Transition(State from, int event, State to, int number) {
            this.from = from;
            this.event = event;
            this.to = to;
            this.number = number;
        }
    }
}
