// expect: verified
// release: 8
// A nested machine with a dead state, whose names must stay text.

import heddle.StateMachine;

public class Gate {
    private static final String HOSTILE = "</script><img src=x onerror=alert(1)>";

    private String state = "Shut";

    public static void main(String[] args) {
        StateMachine.of("<b>gate</b>", Gate::new, gate -> gate.state)
                .states("Shut", "Open")
                .substates("Open", "Ajar", HOSTILE)
                .event("<b>push</b>", gate -> gate.state = "Ajar")
                .transition("Shut", "<b>push</b>", "Open")
                .transition("Ajar", "<b>push</b>", HOSTILE)
                .check();
    }
}
