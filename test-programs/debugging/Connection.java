// expect: verified
// release: 8
// A machine of twelve states: the eleven of TCP, and one round those that close.

import heddle.StateMachine;

public class Connection {
    private static final String[][] TRANSITIONS = {
        {"Closed", "listen", "Listen"},
        {"Closed", "connect", "SynSent"},
        {"Listen", "syn", "SynReceived"},
        {"Listen", "close", "Closed"},
        {"SynSent", "syn", "SynReceived"},
        {"SynSent", "synAck", "Established"},
        {"SynSent", "close", "Closed"},
        {"SynReceived", "ack", "Established"},
        {"SynReceived", "reset", "Listen"},
        {"Established", "data", "Established"},
        {"Established", "close", "FinWait1"},
        {"Established", "fin", "CloseWait"},
        {"FinWait1", "ack", "FinWait2"},
        {"FinWait1", "fin", "Closing"},
        {"FinWait2", "fin", "TimeWait"},
        {"Closing", "ack", "TimeWait"},
        {"TimeWait", "timeout", "Closed"},
        {"CloseWait", "close", "LastAck"},
        {"LastAck", "ack", "Closed"},
    };
    private static final String[] EVENTS = {
        "listen", "connect", "syn", "synAck", "ack", "data", "fin", "close", "reset", "timeout",
    };

    private String state = "Closed";

    private void handle(String event) {
        for (String[] transition : TRANSITIONS) {
            if (transition[0].equals(state) && transition[1].equals(event)) {
                state = transition[2];
                return;
            }
        }
    }

    public static void main(String[] args) {
        StateMachine<Connection> machine = StateMachine.of("TCP", Connection::new, it -> it.state)
                .states("Closed", "Listen", "SynSent", "SynReceived", "Established")
                .states("CloseWait", "LastAck", "ActiveClose")
                .substates("ActiveClose", "FinWait1", "FinWait2", "Closing", "TimeWait");
        for (String event : EVENTS) {
            machine.event(event, it -> it.handle(event));
        }
        for (String[] transition : TRANSITIONS) {
            machine.transition(transition[0], transition[1], transition[2]);
        }
        machine.check();
    }
}
