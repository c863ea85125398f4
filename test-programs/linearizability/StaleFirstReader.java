// expect: property
// release: 8
// message: no order of these 2 calls gives their results
// As StaleRegister, but the history fails only if the second thread returns before the first begins.

import heddle.Linearizability;

public class StaleFirstReader {
    private final ThreadLocal<Boolean> flag = new ThreadLocal<>();

    public static void main(String[] args) {
        Linearizability.of(StaleFirstReader::new)
                .operation("get()", register -> register.flag.get())
                .action("set()", register -> register.flag.set(true))
                .calls(1)
                .check();
    }
}
