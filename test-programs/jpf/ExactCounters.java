// expect: verified

import gov.nasa.jpf.vm.Verify;

// No search comes back to a point between the setting of these counters and their use.
public class ExactCounters {
    public static void main(String[] args) {
        assert Verify.getCounter(200) == 0 && Verify.incrementCounter(-1) == 0;
        Verify.setCounter(1, 41);
        assert Verify.incrementCounter(1) == 42;

        int rounds = Verify.getInt(0, 3);
        Verify.resetCounter(0);
        for (int i = 0; i < rounds; i++) {
            Verify.incrementCounter(0);
        }
        assert Verify.getCounter(0) == rounds;
    }
}
