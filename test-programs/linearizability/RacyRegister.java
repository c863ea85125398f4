// expect: verified
// release: 8
// races: RacyRegister.value
// Linearizable under sequential consistency. Recording the calls must not hide its race.

import heddle.Linearizability;

public class RacyRegister {
    private int value;

    public static void main(String[] args) {
        Linearizability.of(RacyRegister::new)
                .action("set(1)", register -> register.value = 1)
                .operation("get()", register -> register.value)
                .calls(1)
                .check();
    }
}
