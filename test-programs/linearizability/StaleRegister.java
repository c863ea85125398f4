// expect: property
// release: 8
// message: no order of these 2 calls gives their results
// Each thread sees only its own writes. The threads share nothing, and some order explains every
// history, but not one in which a call that has returned comes first.

import heddle.Linearizability;

public class StaleRegister {
    private final ThreadLocal<Boolean> flag = new ThreadLocal<>();

    public static void main(String[] args) {
        Linearizability.of(StaleRegister::new)
                .action("set()", register -> register.flag.set(true))
                .operation("get()", register -> register.flag.get())
                .check();
    }
}
