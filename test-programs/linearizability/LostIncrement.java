// expect: property
// release: 8
// message: get() -> 1
// races: LostIncrement.count
// With one call in each thread, only a call after them shows the loss. The race is the class's own.

import heddle.Linearizability;

public class LostIncrement {
    private int count;

    public static void main(String[] args) {
        Linearizability.of(LostIncrement::new)
                .action("increment()", counter -> counter.count++)
                .operation("get()", counter -> counter.count)
                .calls(1)
                .after(1)
                .check();
    }
}
